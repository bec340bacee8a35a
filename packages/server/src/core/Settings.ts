import { Context } from "effect";

export interface OidcSettings {
  /** A normalized URL. */
  readonly issuer: string;
  readonly clientId: string;
  /** Undefined for a public client. */
  readonly clientSecret?: string;
  readonly label: string;
  readonly account: string;
  /** Space-separated. */
  readonly scopes: string;
  readonly groupsClaim: string;
  /** How long a member's credentials stay valid after the provider authenticated the member. */
  readonly sessionHours: number;
}

export interface ServerSettings {
  readonly dataDir: string;
  readonly host: string;
  readonly port: number;
  /** The URL that members and agents use, if it differs from the listening address. */
  readonly publicUrl?: URL;
  /** Accepted Host names, in addition to the host of `publicUrl`, `localhost` and IP addresses. */
  readonly allowedHosts: readonly string[];
  /** External NATS servers. If undefined, an embedded server is started. */
  readonly nats?: string;
  readonly natsMonitor?: URL;
  readonly natsServer?: string;
  readonly leaseSeconds: number;
  /** How long an ended session is retained. If undefined, it is retained indefinitely. */
  readonly retentionDays?: number;
  /** Maximum requests per second for each credential. */
  readonly rateLimit: number;
  /** The sustained rate at which each credential may write, in MiB per second. */
  readonly writeLimit: number;
  readonly metricsPort?: number;
  readonly otlpEndpoint?: URL;
  readonly logFormat: "text" | "json";
  /** The operator's contact URL for push services: `mailto:` or `https:`. */
  readonly pushContact?: string;
  /** Allowed push service origins, in addition to the built-in ones. */
  readonly pushOrigins?: readonly string[];
  readonly claimSeconds: number;
  readonly unconfirmedSeconds: number;
  readonly outOfReachSeconds: number;
  readonly stoppedHoldSeconds: number;
  readonly telegramApiUrl?: URL;
  readonly slackApiUrl?: URL;
  readonly wechatApiUrl?: URL;
  readonly allowPrivateChannels: boolean;
  /** How long a channel message stays queued while its channel is unavailable. */
  readonly channelParkSeconds: number;
  /** The key that encrypts stored secrets. If undefined, a key file in `dataDir` is used. */
  readonly secretKey?: string;
  /** The provider for single sign-on, if there is one. */
  readonly oidc?: OidcSettings;
}

export class Settings extends Context.Service<Settings, ServerSettings>()("holdpoint/Settings") {}

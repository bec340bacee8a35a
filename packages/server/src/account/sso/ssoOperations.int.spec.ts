import { NatsProcess } from "@holdpoint/testkit/nats/NatsProcess";
import { resolveNatsServerPath } from "@holdpoint/testkit/nats/resolveNatsServerPath";
import { PROXIED_HOSTNAME, startForwardProxy } from "@holdpoint/testkit/network/startForwardProxy";
import { createReplicaServer } from "@holdpoint/testkit/server/createReplicaServer";
import { TestServer } from "@holdpoint/testkit/server/TestServer";
import { createOidcProvider } from "@holdpoint/testkit/sso/createOidcProvider";
import { SsoUserAgent } from "@holdpoint/testkit/sso/SsoUserAgent";
import { runCli } from "@holdpoint/testkit/system/cli";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";

vi.setConfig({ testTimeout: 150_000 });

const DOMAIN_RULE = { kind: "domain", value: "example.com", role: "viewer" };

async function startUntilTestEnds(server) {
  onTestFinished(() => server.dispose());
  return server.start();
}

async function createProviderUntilTestEnds() {
  const provider = await createOidcProvider();
  onTestFinished(provider.close);
  return provider;
}

it("starts while the provider is down, and completes a sign-in on another replica", async () => {
  const [provider, nats] = [
    await createProviderUntilTestEnds(),
    await NatsProcess.startStandalone(),
  ];
  onTestFinished(() => nats.kill());
  const env = provider.serverEnv;
  const server = await startUntilTestEnds(createReplicaServer(nats.url, { env }));
  await (await server.getSignedInOwner()).call("PUT /v1/sso/admissions", { body: DOMAIN_RULE });
  const agent = new SsoUserAgent(server);
  expect((await agent.post("/v1/sso/sign-in", { returnPath: "/" })).error).toMatchObject({
    code: "unavailable",
    message: expect.stringContaining("ECONNREFUSED"),
  });

  await provider.listen(server.url);
  const query = await agent.authorize(provider.addPerson().subject);
  await server.stop();
  const replica = await startUntilTestEnds(
    createReplicaServer(nats.url, { env, args: ["--public-url", server.url] }),
  );
  const { secret } = await agent.complete(query, replica.url);
  expect(await agent.post("/v1/sign-in", { secret }, replica.url)).toMatchObject({
    role: "viewer",
  });
});

it("keeps identities but no admission in a restore", async () => {
  const provider = await createProviderUntilTestEnds();
  const env = provider.serverEnv;
  const server = await startUntilTestEnds(new TestServer({ env }));
  await provider.listen(server.url);
  const owner = await server.getSignedInOwner();
  await owner.call("PUT /v1/sso/admissions", { body: DOMAIN_RULE });
  const { subject } = provider.addPerson();
  const member = await new SsoUserAgent(server).signIn(subject);
  const backupPath = join(server.home, "backup");
  expect(await runCli(["backup", backupPath, ...server.operatorFlags])).toMatchObject({
    status: 0,
  });
  await server.stop();

  const restoredServer = Object.assign(new TestServer({ env }), { url: server.url });
  const cliOptions = { env: { HOLDPOINT_NATS_SERVER: await resolveNatsServerPath() } };
  expect(
    await runCli(["restore", backupPath, ...restoredServer.operatorFlags], cliOptions),
  ).toMatchObject({ status: 0 });
  await startUntilTestEnds(restoredServer);
  expect(await new SsoUserAgent(server).signIn(subject)).toEqual(member);
  expect(
    (await new SsoUserAgent(server).signIn(provider.addPerson().subject)).error.message,
  ).toContain("not invited");
});

it("reaches the provider through HTTPS_PROXY", async () => {
  const [provider, proxy] = [await createProviderUntilTestEnds(), await startForwardProxy()];
  const host = `${PROXIED_HOSTNAME}:${new URL(provider.issuer).port}`;
  const env = {
    ...provider.serverEnv,
    HOLDPOINT_OIDC_ISSUER: `https://${host}`,
    HTTPS_PROXY: proxy.url,
  };
  const server = await startUntilTestEnds(new TestServer({ env }));
  await provider.listen(server.url);
  // The provider has no TLS, so discovery fails after the proxy has opened the tunnel.
  const { error } = await new SsoUserAgent(server).post("/v1/sso/sign-in", { returnPath: "/" });
  expect(error.code).toBe("unavailable");
  expect(proxy.targets).toContain(host);
});

import type { PolicyReference, PolicyScope } from "@holdpoint/contract/approval/policy/PolicyFile";
import type { PolicyIssue } from "@holdpoint/contract/approval/policy/PolicyPlan";
import type { RuleScope } from "@holdpoint/contract/approval/rule/Rule";
import { MachineKind } from "../../../account/machine/machineMachine.ts";
import { MemberKind } from "../../../account/member/memberMachine.ts";
import type { Aggregate, EntityKind } from "../../../core/entity.ts";

type KindName = "member" | "machine";
type Path = PolicyIssue["path"];

const KINDS: Record<KindName, EntityKind> = { member: MemberKind, machine: MachineKind };

/** Names that differ only in their Unicode normalization look the same, so they are one name. */
const getNameKey = (kindName: string, name: string) => `${kindName} ${name.normalize()}`;

/** Converts between the references of a policy file and ids, and collects the issues. */
export class ReferenceResolver {
  readonly errors: PolicyIssue[] = [];
  readonly warnings: PolicyIssue[] = [];
  readonly #account: Aggregate;
  readonly #activeIdsByName = new Map<string, string[]>();

  constructor(account: Aggregate) {
    this.#account = account;
    for (const kind of Object.values(KINDS))
      for (const { id, state } of account.listUnsettled(kind))
        this.#activeIdsByName.getOrInsert(getNameKey(kind.name, state.context.name), []).push(id);
  }

  toReference(kindName: KindName, id: string): Exclude<PolicyReference, string> {
    return { name: this.#account.get(KINDS[kindName], id)?.state.context.name ?? id, id };
  }

  /** Returns undefined for the default scope, and for a session, which a file cannot name. */
  toPolicyScope(scope: RuleScope): PolicyScope | undefined {
    if (scope.type === "project") {
      const { type, machineId, ...project } = scope;
      return { type, machine: this.toReference("machine", machineId), ...project };
    }
    if (scope.type !== "member") return undefined;
    const { type, memberId } = scope;
    return memberId ? { type, member: this.toReference("member", memberId) } : { type };
  }

  /**
   * Returns the id that `reference` names, or records an error and returns "". With
   * `acceptsRemoved`, the id of a removed member or machine gives only a warning.
   */
  resolveId(kindName: KindName, reference: PolicyReference, path: Path, acceptsRemoved = false) {
    if (typeof reference === "string") return this.#resolveName(kindName, reference, path);
    const { name, id } = reference;
    const state = this.#account.get(KINDS[kindName], id)?.state;
    if (!state) return this.#addError(path, `No ${kindName} has the id ${JSON.stringify(id)}`);
    // A reviewer reads the name, so it must not misdescribe the id.
    if (state.context.name.normalize() !== name.normalize())
      return this.#addError(
        path,
        `The ${kindName} ${id} is named ${JSON.stringify(state.context.name)}, not ${JSON.stringify(name)}`,
      );
    if (state.value === "active") return id;
    const message = `The ${kindName} ${JSON.stringify(name)} (${id}) has been removed`;
    if (!acceptsRemoved) return this.#addError(path, message);
    this.warnings.push({ path, message: `${message}, so the rule has no effect` });
    return id;
  }

  resolveScope(scope: PolicyScope | undefined, path: Path): RuleScope {
    if (scope?.type === "project") {
      const { type, machine, ...project } = scope;
      const machineId = this.resolveId("machine", machine, [...path, "machine"], true);
      return { type, machineId, ...project };
    }
    if (scope?.type !== "member" || !scope.member) return { type: scope?.type ?? "account" };
    const memberId = this.resolveId("member", scope.member, [...path, "member"], true);
    return { type: "member", memberId };
  }

  #resolveName(kindName: KindName, name: string, path: Path) {
    const [id, ...otherIds] = this.#activeIdsByName.get(getNameKey(kindName, name)) ?? [];
    const quotedName = JSON.stringify(name);
    if (id === undefined) return this.#addError(path, `No ${kindName} is named ${quotedName}`);
    if (otherIds.length === 0) return id;
    return this.#addError(
      path,
      `Several ${kindName}s are named ${quotedName}. Write { name: ${quotedName}, id: ID }, where ID is one of ${[id, ...otherIds].join(", ")}`,
    );
  }

  #addError(path: Path, message: string) {
    this.errors.push({ path, message });
    return "";
  }
}

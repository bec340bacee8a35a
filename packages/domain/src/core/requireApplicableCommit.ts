import type { AnyMachineSnapshot } from "xstate";
import { applyEvent } from "./applyEvent.ts";
import { type Commit, attachMetadata } from "./commit.ts";
import type { Aggregate } from "./entity.ts";
import { getEventKind } from "./entityKinds.ts";
import { requireValidCommit } from "./parseCommit.ts";

/**
 * Throws unless `commit` matches the stored schemas and the machines accept each of its events.
 * Call it before every append: an invalid commit in the log halts every replica.
 */
export function requireApplicableCommit(aggregate: Aggregate, commit: Commit) {
  requireValidCommit(commit);
  const pendingStates = new Map<string, { readonly state: AnyMachineSnapshot }>();
  const lastIndexById = new Map(commit.events.map(({ id }, index) => [id, index]));
  for (const [index, event] of commit.events.entries()) {
    const kind = getEventKind(event);
    const entityKey = `${kind.name}/${event.id}`;
    const previous = pendingStates.get(entityKey) ?? aggregate.get(kind, event.id);
    if (
      previous ? !previous.state.can(attachMetadata(event, commit)) : event.type !== kind.createdBy
    ) {
      throw new Error(
        `The ${kind.name} machine does not accept "${event.type}" in the current state of entity ${event.id}.`,
      );
    }
    // The next state is needed only if a later event of this commit has the same id.
    if (lastIndexById.get(event.id) !== index) {
      pendingStates.set(entityKey, applyEvent(kind, previous, event, commit));
    }
  }
}

import type { CheckpointEntity } from "@holdpoint/domain/approval/checkpoint/checkpointMachine";
import type { StoredPayload } from "@holdpoint/domain/core/payload";
import { Effect } from "effect";
import type { CallAnalyzer } from "./CallAnalyzer.ts";
import type { PayloadStore } from "./PayloadStore.ts";
import { readExactContext } from "./readExactContext.ts";

/** Reads the unredacted call of `checkpoint`. `payload` replaces its input. */
export const readCallSource = Effect.fnUntraced(function* (
  payloadStore: PayloadStore["Service"],
  callAnalyzer: CallAnalyzer["Service"],
  checkpoint: CheckpointEntity,
  payload?: StoredPayload,
) {
  const { ask } = checkpoint.state.context;
  const context = yield* readExactContext(payloadStore, checkpoint);
  const storedInput = payload ?? ask.input;
  const input =
    storedInput &&
    (yield* payloadStore.createExactReader(checkpoint.key).readSerialized(storedInput));
  return callAnalyzer.createCallSource({ ...ask, context }, input, checkpoint);
});

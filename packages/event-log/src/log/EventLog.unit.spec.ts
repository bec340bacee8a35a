import { testEventLogContract } from "@holdpoint/testkit/log/eventLogContract";
import { InMemoryConnection } from "@holdpoint/testkit/log/InMemoryConnection";
import { InMemoryLog } from "@holdpoint/testkit/log/InMemoryLog";
import { describe } from "vitest";

describe("the in-memory log", () => {
  testEventLogContract(async () => {
    const log = new InMemoryLog();
    const connections: InMemoryConnection[] = [];
    return {
      async connect() {
        const connection = new InMemoryConnection(log, { publishTimeoutMs: 1, canProbe: true });
        connections.push(connection);
        return connection;
      },
      rejectWrites: async () => (log.rejectionCause = "maximum messages exceeded"),
      startOutage: async () => connections.forEach((connection) => connection.disconnect()),
      endOutage: async () => connections.forEach((connection) => connection.reconnect()),
    };
  });
});

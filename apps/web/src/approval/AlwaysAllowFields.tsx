import type { PendingApproval } from "@holdpoint/contract/approval/ApprovalView";
import type { OfferScope, RuleOffer } from "@holdpoint/contract/approval/rule/Rule";
import { escapeHiddenCharacters } from "@holdpoint/contract/core/hiddenCharacters";
import { useState } from "react";
import { useCurrentMember } from "../account/useCurrentMember.ts";
import { useApiQuery } from "../api/useApiQuery.ts";
import { replaceToolName } from "../call/formatToolName.ts";
import { ChoiceField } from "../ui/fields.tsx";
import { Notice } from "../ui/status.tsx";
import { OfferPreview } from "./OfferPreview.tsx";

interface ScopeOption {
  readonly scope: OfferScope;
  readonly label: string;
  /** Completes the sentence "Allows … without asking, ". */
  readonly reach: string;
}

const UNTIL_REVOKED = "until the rule is revoked";

/** Lists the scopes that the current member may choose for `approval`, from narrowest to widest. */
function useScopeOptions({ session }: PendingApproval, prefersProject?: boolean) {
  const { id: memberId, isOwner } = useCurrentMember();
  const { data, isPending } = useApiQuery("GET /v1/machines");
  const machine = data?.machines.find(({ machineId }) => machineId === session.machineId);
  const project = session.project ?? session.projectRoot;
  // `holdpoint gate` starts a new session for each run, so a session rule would never match again.
  const isSingleRun = session.harness === "gate";
  const machines = !machine
    ? "every machine of the same member"
    : machine.ownerId === memberId
      ? "all your machines"
      : machine.ownerId
        ? `every machine of the member who paired ${session.machineName}`
        : "all shared machines";

  const options: ScopeOption[] = [
    {
      scope: "session",
      label: isSingleRun ? "In this run only" : "In this session",
      reach: isSingleRun
        ? "in this run only. The next run asks again"
        : "in this session and its subagents, for as long as it lasts",
    },
  ];
  if (isOwner || machine?.canManage) {
    if (project) {
      options.push({
        scope: "project",
        label: `In ${project}, on ${session.machineName}`,
        reach: `in every session of ${project} on ${session.machineName}, ${UNTIL_REVOKED}`,
      });
    }
    options.push({
      scope: "member",
      label: `On ${machines}`,
      reach: `in every project on ${machines}, ${UNTIL_REVOKED}`,
    });
  }
  const defaultOption =
    isPending && !isOwner
      ? undefined
      : ((isSingleRun || (prefersProject && project)) && options[1]) || options[0];
  return { options, defaultOption };
}

/** The `offerId` and `scope` fields of an allow rule, and a sentence that states their reach. */
export function AlwaysAllowFields({
  approval,
  prefersProject,
}: {
  approval: PendingApproval;
  /** Selects the project scope by default, because the session may have ended. */
  prefersProject?: boolean;
}) {
  const { ruleOffers = [] } = approval;
  const { options, defaultOption } = useScopeOptions(approval, prefersProject);
  const [offer, setOffer] = useState(ruleOffers[0]);
  const [chosenScope, setChosenScope] = useState<OfferScope>();
  const option = options.find(({ scope }) => scope === chosenScope) ?? defaultOption;
  const formatOffer = ({ label }: RuleOffer) =>
    escapeHiddenCharacters(replaceToolName(label, approval.toolName ?? ""));
  return (
    <>
      <fieldset className="question">
        <legend>What</legend>
        {ruleOffers.map((candidate) => (
          <ChoiceField
            key={candidate.id}
            type="radio"
            name="offerId"
            value={candidate.id}
            checked={candidate.id === offer?.id}
            onChange={() => setOffer(candidate)}
          >
            {formatOffer(candidate)}
          </ChoiceField>
        ))}
      </fieldset>
      <fieldset className="question">
        <legend>Where</legend>
        {options.map(({ scope, label }) => (
          <ChoiceField
            key={scope}
            type="radio"
            name="scope"
            value={scope}
            required
            checked={scope === option?.scope}
            onChange={() => setChosenScope(scope)}
          >
            {escapeHiddenCharacters(label)}
          </ChoiceField>
        ))}
      </fieldset>
      {offer && option && (
        <output>
          <Notice tone={option.scope === "member" ? "warn" : "info"}>
            Allows <strong>{formatOffer(offer)}</strong> without asking,{" "}
            {escapeHiddenCharacters(option.reach)}.
            {offer.rules.some(({ match }) => match === "prefix") &&
              " “…” stands for further arguments, except those that make the command riskier."}
          </Notice>
        </output>
      )}
      {offer && option && (
        <OfferPreview id={approval.checkpointId} offerId={offer.id} scope={option.scope} />
      )}
    </>
  );
}

import type { Assessment } from 'sherwood-ml';
import { Section } from '../../components/Section';
import { type Aim, inQuotes, nameEvent, nameQuery, nameTargets } from '../../shared/aim';
import { formatNumber, formatShare } from '../../shared/format';

/** The scores of ranking and survival in plain words, since few people know them. */
export function OrderMeaning({ aim, assessment }: { aim: Aim; assessment: Assessment }) {
  const { concordance, ndcg, map } = assessment.metrics;
  const [query, target] = [nameQuery(aim, inQuotes), nameTargets(aim, inQuotes)];
  const top = assessment.at ? `first ${assessment.at} rows` : 'rows';
  const paragraphs = [
    concordance &&
      `Take two rows where ${nameEvent(aim, inQuotes)} is known to have come sooner for one. The model picks that one ${formatShare(concordance.value)} of the time, and tossing a coin would ${formatShare(concordance.baseline)}. That share is the concordance.`,
    concordance &&
      'A row whose event has not come counts too, against those whose event came before its time ran out. The score judges only who comes sooner, and not the times or the chances themselves.',
    ndcg &&
      `Put the rows of each ${query} in the model’s order. Its ${top} then earn ${formatShare(ndcg.value)} of what the best order would, and a random order ${formatShare(ndcg.baseline)}. That share is the NDCG: a row earns more the higher its ${target}, and the nearer it is to the top.`,
    map &&
      `Mean average precision asks only whether a row is relevant at all, and is 1 where the relevant rows all come first. It is ${formatNumber(map.value)} for the model, and ${formatNumber(map.baseline)} for a random order.`,
    (ndcg ?? map) && 'Queries with no relevant row say nothing of an order, and are left out.',
  ].flatMap((it) => it || []);
  if (paragraphs.length === 0) return null;
  return (
    <Section title="In plain words">
      {paragraphs.map((text) => (
        <p key={text} class="meaning">
          {text}
        </p>
      ))}
    </Section>
  );
}

/** The results of one workout, or of a routine's steps, laid out for the result page. */

import { nameOf } from '../../lib/catalogue.js';
import { clock } from '../../lib/format.js';
import { t } from '../../lib/text.js';

const MOST_BARS = 60;
const SURE = 0.5;

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const lengthS = (span) => span.end_s - span.start_s;

export function summarise(results) {
  const originS = results[0].started_at;
  const last = results[results.length - 1];
  const wholeS = Math.max(last.started_at - originS + last.duration_s, 1);
  /** Each span of one kind, on the clock of the whole. */
  const all = (kind) =>
    results.flatMap((result) =>
      result[kind].map((span) => {
        const fromS = result.started_at - originS + span.start_s;
        const toS = fromS + lengthS(span);
        return { ...span, workout: result.id, guide: result.exercise, fromS, toS };
      }),
    );
  const placed = ({ fromS, toS }) =>
    `left: ${(100 * fromS) / wholeS}%; width: ${(100 * (toS - fromS)) / wholeS}%`;
  const [sets, gaps] = [all('sets'), all('gaps')];
  return {
    reps: sum(sets.map((set) => set.reps)),
    active: clock(sum(sets.map(lengthS))),
    duration: clock(wholeS),
    comments: results.map(({ comment }) => comment).filter(Boolean),
    gaps: gaps.map(placed),
    gapNote: gaps.length ? t.gap(clock(sum(gaps.map(lengthS)))) : '',
    sets: sets.map((set, index) => ({
      ...card(set),
      style: placed(set),
      rest: index ? t.restFor(clock(Math.max(set.fromS - sets[index - 1].toS, 0))) : '',
    })),
    empty: results
      .filter((result) => !result.sets.length)
      .map(({ id, exercise, duration_s, error, finished }) => ({
        name: exercise ? nameOf(exercise) : '',
        error,
        finished,
        label: { workout: id, exercise, start_s: 0, end_s: duration_s, reps: 10 },
      })),
  };
}

function doubt({ looks_like, guide, confirmed, confidence }) {
  if (looks_like) return t.looksLike(nameOf(looks_like));
  return guide || confirmed || confidence >= SURE ? '' : t.unsure;
}

function card(set) {
  const { workout, exercise, start_s, end_s, reps } = set;
  const lengths = set.repetitions.slice(0, MOST_BARS).map(lengthS);
  const longest = Math.max(...lengths);
  return {
    name: nameOf(exercise),
    amount: reps || clock(lengthS(set)),
    detail: reps ? `${t.perRep(set.tempo_s.toFixed(1))} · ${clock(lengthS(set))}` : '',
    doubt: doubt(set),
    confirmed: set.confirmed,
    form: set.form && {
      score: set.form.score,
      cue: t.cues[set.form.cue || 'none'],
      against: t.against[set.form.against],
    },
    bars: lengths.map((length) => Math.round((100 * length) / longest)),
    label: { workout, exercise, start_s, end_s, reps },
  };
}

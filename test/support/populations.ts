import { classReports } from "../../src/base/learning/class-report.js";
import { Distiller } from "../../src/base/learning/distiller.js";
import { seededRandom } from "../../src/base/statistics/random.js";
import { vectorOf } from "../../src/base/vectors/vector.js";

const DIMENSIONS = 6;

/** Made-up rows, sorted by class as exports are. `signal` is how far the embedding tells classes apart. */
export const POPULATIONS = {
  "clear classes": { shares: [0.5, 0.3, 0.2], signal: 1.1, noise: 0, agreement: 0.95 },
  "a 2% class": { shares: [0.58, 0.4, 0.02], signal: 0.9, noise: 0, agreement: 0.95 },
  "a useless embedding": { shares: [0.6, 0.38, 0.02], signal: 0, noise: 0, agreement: 0.9 },
  "a useless embedding, and one class of 87%": { shares: [0.87, 0.11, 0.02], signal: 0, noise: 0, agreement: 0.9 },
  "a labeller that is 13% noise": { shares: [0.5, 0.5], signal: 2, noise: 0.13, agreement: 0.9 },
};

/** One seeded trial: what was certified, beside what is true. */
export function trial({ shares, signal, noise, agreement }, size, seed) {
  const random = seededRandom(seed);
  const kinds = shares.flatMap((share, kind) => Array(Math.round(share * size)).fill(kind));
  const truth = kinds.map((kind) => (random() < noise ? (kind + 1) % shares.length : kind));
  const vectors = kinds.map((kind) =>
    vectorOf(Array.from({ length: DIMENSIONS }, (_, at) => 1.5 * random() + (at === kind ? signal : 0))),
  );
  const distiller = new Distiller(
    kinds.map((_, row) => `${seed}x${row}`),
    agreement,
  );
  const classes = [];
  const classOf = (row) => (classes.includes(truth[row]) ? classes.indexOf(truth[row]) : classes.push(truth[row]) - 1);
  for (let rows = distiller.next(); rows.length > 0; rows = distiller.next())
    distiller.record(rows.map(classOf), () => vectors);

  const given = Array.from(distiller.labels, (label, row) => classes[label >= 0 ? label : distiller.guesses[row]]);
  const countOf = (test) => truth.filter(test).length;
  const reports = classReports(distiller, classes.length).map((report, at) => {
    const count = countOf((label) => label === classes[at]);
    const agreed = countOf((label, row) => label === classes[at] && given[row] === label);
    return {
      missesCount: count < report.count.low || count > report.count.high,
      missesAgreement: agreed / report.rows < report.agreement - 1e-9,
    };
  });
  return {
    labelled: distiller.labels.filter((label) => label >= 0).length,
    isFalse: countOf((label, row) => given[row] === label) < agreement * truth.length - 1e-9,
    reports,
  };
}

import { createCipheriv, createHash } from "node:crypto";
import { randomBinomial, randomGamma, randomGeometric, randomNormal, randomPareto } from "d3-random";

/** A stream from AES in counter mode: a cell draws up to 10⁹ numbers, too many for a 32-bit generator. */
function uniformsFrom(seed) {
  const cipher = createCipheriv("aes-256-ctr", createHash("sha256").update(seed).digest(), Buffer.alloc(16));
  const zeros = Buffer.alloc(2 ** 16);
  let [block, at] = [zeros, zeros.length];
  return () => {
    if (at === block.length) [block, at] = [cipher.update(zeros), 0];
    return (block.readUInt32LE((at += 4) - 4) + 0.5) / 2 ** 32;
  };
}

/** Every source of chance in a cell. Those that make a factor have a mean of 1, so that each cell knows its truth. */
export function chanceFrom(seed) {
  const uniform = uniformsFrom(seed);
  const normal = randomNormal.source(uniform)();
  const [binomial, gamma, geometric, pareto] = [randomBinomial, randomGamma, randomGeometric, randomPareto].map(
    (distribution) => distribution.source(uniform),
  );
  return {
    uniform,
    normal,
    happens: (probability) => uniform() < probability,
    binomial: (trials, probability) => binomial(trials, probability)(),
    /** A whole number from 1 up. */
    geometric: (mean) => geometric(1 / mean)(),
    lognormalFactor: (sigma) => Math.exp(sigma * normal() - sigma ** 2 / 2),
    paretoFactor: (shape) => (pareto(shape)() * (shape - 1)) / shape,
    gammaFactor: (shape) => gamma(shape, 1 / shape)(),
  };
}

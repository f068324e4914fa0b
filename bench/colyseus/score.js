/** Compares what the clients drew with what the room decided, as bench/scorer.go does. */
export class Score {
  /** The keys are those of worker.Score. A shot that is never settled neither agrees nor is granted. */
  counts = { shots: 0, edges: 0, predictedHits: 0, settled: 0, agreed: 0, granted: 0, clamped: 0, falls: 0, rewindMs: 0 };
  dropped = 0;
  #open = new Map();

  constructor(wanted) {
    this.wanted = wanted;
  }

  wantsShot() {
    return this.counts.shots < this.wanted;
  }

  /** In what was seen, and in a verdict, the id and the part of a miss are null. */
  fire(shooter, inputNumber, seen) {
    this.#open.set(`${shooter} ${inputNumber}`, seen);
    this.counts.shots += 1;
    if (seen.edge) this.counts.edges += 1;
    if (seen.id !== null) this.counts.predictedHits += 1;
  }

  settle(shooter, inputNumber, verdict) {
    const key = `${shooter} ${inputNumber}`;
    const seen = this.#open.get(key);
    if (!this.#open.delete(key)) throw new Error(`a verdict on input ${inputNumber}, which fired no shot`);
    this.counts.settled += 1;
    this.counts.rewindMs += verdict.rewindMs;
    if (verdict.clamped) this.counts.clamped += 1;
    if (verdict.id === seen.id && verdict.part === seen.part) this.counts.agreed += 1;
    if (verdict.id === seen.id && seen.id !== null) this.counts.granted += 1;
  }
}

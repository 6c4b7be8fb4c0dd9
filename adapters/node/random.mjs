/** The random number generator that both example games use. Its whole state is one 64-bit word. */
export class SplitMix64 {
  /** @param {bigint} seed */
  constructor(seed) {
    this.state = BigInt.asUintN(64, seed);
  }

  /** @returns {bigint} */
  next() {
    this.state = BigInt.asUintN(64, this.state + 0x9e3779b97f4a7c15n);
    let mixed = this.state;
    mixed = BigInt.asUintN(64, (mixed ^ (mixed >> 30n)) * 0xbf58476d1ce4e5b9n);
    mixed = BigInt.asUintN(64, (mixed ^ (mixed >> 27n)) * 0x94d049bb133111ebn);
    return mixed ^ (mixed >> 31n);
  }

  /**
   * A number in [0, 1), from the top 53 bits of one draw.
   * @returns {number}
   */
  fraction() {
    return Number(this.next() >> 11n) / 2 ** 53;
  }
}

/**
 * 64-bit FNV-1a, the hash behind seeds and fingerprints.
 * @param {Uint8Array} bytes
 * @returns {bigint}
 */
export function fnv1a(bytes) {
  let hash = 0xcbf29ce484222325n;
  for (const byte of bytes) {
    hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  }
  return hash;
}

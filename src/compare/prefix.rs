//! How far two texts go alike.

/// The number of bytes with which both start.
#[inline]
pub fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    const BLOCK: usize = 16;
    let (a_blocks, _) = a.as_chunks::<BLOCK>();
    let (b_blocks, _) = b.as_chunks::<BLOCK>();
    let mut equal = 0;
    for (a, b) in a_blocks.iter().zip(b_blocks) {
        if a != b {
            let differing_bits = u128::from_le_bytes(*a) ^ u128::from_le_bytes(*b);
            return equal + differing_bits.trailing_zeros() as usize / 8;
        }
        equal += BLOCK;
    }
    equal + a[equal..].iter().zip(&b[equal..]).take_while(|(a, b)| a == b).count()
}

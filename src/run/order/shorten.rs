//! Cuts a sequence down to the items that it needs in order to show something.

use super::probe::Unfinished;

/// How many items, from the end, are also tried one by one.
const TRIED_SINGLY: usize = 64;

/// `sequence` shows it, and an empty one doesn't. `history` has all the items that there are to choose from.
///
/// If `shows` can't finish, the result is the shortest so far.
pub fn shorten<T: Copy>(
    mut sequence: Vec<T>,
    history: impl Iterator<Item = T>,
    mut shows: impl FnMut(&[T]) -> Result<bool, Unfinished>,
) -> Vec<T> {
    if drop_needless(&mut sequence, &mut shows).is_err() || sequence.len() == 1 {
        return sequence;
    }
    // One large case may do what it took several small ones to do.
    for item in history.take(TRIED_SINGLY) {
        match shows(&[item]) {
            Ok(true) => return vec![item],
            Ok(false) => {}
            Err(Unfinished) => break,
        }
    }
    sequence
}

/// Finds the needed items from first to last. The next one is where the shortest tail that still shows it starts.
fn drop_needless<T: Copy>(
    sequence: &mut Vec<T>,
    shows: &mut impl FnMut(&[T]) -> Result<bool, Unfinished>,
) -> Result<(), Unfinished> {
    let mut needed = 0;
    while needed < sequence.len() {
        // The fewest items after the needed ones that are known to be too many to drop.
        let mut too_many = sequence.len() - needed;
        if needed > 0 && shows(&sequence[..needed])? {
            sequence.truncate(needed);
            break;
        }
        while too_many > 1 {
            let count = too_many / 2;
            let shorter = [&sequence[..needed], &sequence[needed + count..]].concat();
            if shows(&shorter)? {
                *sequence = shorter;
                too_many -= count;
            } else {
                too_many = count;
            }
        }
        needed += 1;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use proptest::collection::btree_set;

    use super::{Unfinished, shorten};
    use crate::invariants::strategies::check;

    #[test]
    fn exactly_the_needed_items_are_left_in_their_order() {
        check(500, btree_set(0..300_u32, 1..5), |needed| {
            let mut probes = 0;
            let found = shorten((0..300).collect(), std::iter::empty(), |items| {
                probes += 1;
                Ok(needed.iter().all(|item| items.contains(item)))
            });
            assert_eq!(found, Vec::from_iter(needed.iter().copied()));
            assert!(probes <= 10 * needed.len());
        });
    }

    #[test]
    fn one_large_item_is_preferred_to_several_small_ones() {
        let adds_up = |items: &[u32]| Ok(items.iter().sum::<u32>() >= 3);
        assert_eq!(shorten(vec![1, 1, 1, 1], [1, 1, 5].into_iter(), adds_up), [5]);
    }

    #[test]
    fn what_is_left_when_time_runs_out_still_shows_it() {
        for allowed in 0..20 {
            let mut probes = 0;
            let found = shorten((0..100).collect(), 0..100, |items| {
                probes += 1;
                if probes > allowed { Err(Unfinished) } else { Ok(items.contains(&40) && items.contains(&70)) }
            });
            assert!(found.contains(&40) && found.contains(&70));
        }
    }
}

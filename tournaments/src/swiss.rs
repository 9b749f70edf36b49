//! Pairing a round of a Swiss.

use integer_blossom::min_weight_perfect_matching;

use crate::groups::round_robin;
use crate::scorecard::Scorecard;

/// Each kind of cost is more than any sum of the kinds below it.
const REMATCH: i128 = 1 << 100;
const SECOND_BYE: i128 = 1 << 80;
const HALF_POINT: i128 = 1 << 20;
const CHANCE: u64 = 1 << 8;

/// The matching takes time as the cube of the field, so a larger field is thinned first.
const LARGEST_WHOLE_FIELD: usize = 400;

/// Enough rounds to find a winner and two more, but no more than a round robin has.
pub(crate) fn usual_rounds(entrants: usize) -> u32 {
    let round_robin = entrants.next_multiple_of(2).saturating_sub(1) as u32;
    (entrants.next_power_of_two().ilog2() + 2).min(round_robin)
}

/// The pairs, and any bye, with the least sum of squared gaps in points. `field` is in the order
/// of a lot, and `chance` settles what is left open.
pub(crate) fn pair(
    field: &[usize],
    cards: &[Scorecard],
    rounds: u32,
    chance: u64,
) -> Vec<Vec<usize>> {
    if field.len() <= LARGEST_WHOLE_FIELD || 2 * rounds as usize > field.len() {
        return match_all(field, cards, rounds, chance);
    }
    let (mut pairs, rest) = pair_the_level(field, cards, chance);
    pairs.extend(match_all(&rest, cards, 0, chance));
    pairs
}

/// Pairs most of those who are level on points with each other, which costs nothing. Returns those
/// pairs and the other entrants. Of each score it leaves so many that everyone there can still meet
/// a new opponent on the same score, whoever is taken away to meet the neighbouring scores.
fn pair_the_level(
    field: &[usize],
    cards: &[Scorecard],
    chance: u64,
) -> (Vec<Vec<usize>>, Vec<usize>) {
    let most_met =
        field.iter().map(|&entrant| cards[entrant].meetings().count()).max().unwrap_or(0);
    let mut order = field.to_vec();
    // Those who have had no bye are left to the last, so that one of them can take the next.
    order.sort_by_key(|&entrant| {
        (half_points(&cards[entrant]), cards[entrant].byes, luck(chance, entrant))
    });
    let (mut pairs, mut rest) = (Vec::new(), Vec::new());
    for level in order.chunk_by(|&a, &b| cards[a].tally.points == cards[b].tally.points) {
        let mut level = level.to_vec();
        while level.len() >= 2 * most_met + 10
            && let Some(entrant) = level.pop()
        {
            let is_new = |other: &usize| cards[entrant].meetings().all(|(met, _)| met != other);
            let place = level.iter().rposition(is_new).expect("there are more than it has met");
            pairs.push(vec![entrant, level.remove(place)]);
        }
        rest.extend(level);
    }
    (pairs, rest)
}

fn half_points(card: &Scorecard) -> i128 {
    (2.0 * card.tally.points) as i128
}

fn luck(chance: u64, key: usize) -> u64 {
    (chance ^ key as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40
}

/// What [`pair`] does, by one matching of the whole field.
fn match_all(field: &[usize], cards: &[Scorecard], rounds: u32, chance: u64) -> Vec<Vec<usize>> {
    // With an odd number, the last place is the bye: an opponent with fewer points than anyone.
    let size = field.len().next_multiple_of(2);
    let half_points = |place: usize| half_points(&cards[field[place]]);
    let least = (0..field.len()).map(half_points).min().unwrap_or(0);
    let mut costs = vec![0; size * size];
    for (a, &entrant) in field.iter().enumerate() {
        let mut met = vec![0; cards.len()];
        cards[entrant].meetings().for_each(|&(other, _)| met[other] += 1);
        for b in a + 1..size {
            let (repeats, gap) = match field.get(b) {
                Some(&other) => (REMATCH * met[other], half_points(a) - half_points(b)),
                None => (SECOND_BYE * i128::from(cards[entrant].byes), half_points(a) - least + 1),
            };
            let luck = luck(chance, a * size + b);
            costs[a * size + b] = repeats + HALF_POINT * gap * gap + i128::from(luck % CHANCE);
        }
    }
    // Past half the field, a pairing that is best now can leave no way on without a rematch.
    let planned = (2 * rounds as usize > size).then(|| from_round_robin(&costs, size)).flatten();
    let pairs = planned.unwrap_or_else(|| {
        let mates = min_weight_perfect_matching(&costs, size).into_iter().enumerate();
        mates.filter(|(a, b)| a < b).map(|(a, b)| [a, b]).collect()
    });
    let entrant = |&place: &usize| field.get(place).copied();
    pairs.iter().map(|pair| pair.iter().filter_map(entrant).collect()).collect()
}

/// The cheapest round of a round robin in which nobody meets an opponent again, if there is one.
fn from_round_robin(costs: &[i128], size: usize) -> Option<Vec<[usize; 2]>> {
    let meetings: Vec<_> = round_robin(size).map(|(_, [a, b])| [a.min(b), a.max(b)]).collect();
    let cost = |round: &&[[usize; 2]]| round.iter().map(|[a, b]| costs[a * size + b]).sum::<i128>();
    let cheapest = meetings.chunks(size / 2).min_by_key(cost);
    cheapest.filter(|round| cost(round) < SECOND_BYE).map(<[_]>::to_vec)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_thinned_field_is_paired_as_closely_as_a_whole_one() {
        let field: Vec<_> = (0..LARGEST_WHOLE_FIELD + 1).collect();
        let mut cards = vec![Scorecard::default(); field.len()];
        for round in 1..=7 {
            // The rematches, the second byes, and the squared gaps.
            let cost = |pairs: &[Vec<usize>]| {
                let least = cards.iter().map(half_points).min().unwrap();
                let each = pairs.iter().map(|two| match (&cards[two[0]], two.get(1)) {
                    (card, Some(&other)) => {
                        let rematches = card.meetings().filter(|(met, _)| *met == other).count();
                        REMATCH * rematches as i128
                            + (half_points(card) - half_points(&cards[other])).pow(2)
                    }
                    (card, None) => {
                        SECOND_BYE * i128::from(card.byes) + (half_points(card) - least + 1).pow(2)
                    }
                });
                each.sum::<i128>()
            };
            let pairs = pair(&field, &cards, 7, round);
            assert_eq!(cost(&pairs), cost(&match_all(&field, &cards, 7, round)), "round {round}");
            let mut paired = pairs.concat();
            paired.sort_unstable();
            assert_eq!(paired, field);
            for two in pairs {
                let points = (luck(round, two[0]) % 5) as f64 / 2.0;
                let &[a, b] = &two[..] else {
                    cards[two[0]].byes += 1;
                    cards[two[0]].tally.points += 2.0;
                    continue;
                };
                for (own, other, points) in [(a, b, points), (b, a, 2.0 - points)] {
                    cards[own].tally.points += points;
                    cards[own].against.push((other, points));
                }
            }
        }
    }
}

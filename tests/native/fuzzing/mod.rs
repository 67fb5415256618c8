//! Seeded mutations of every parser's and loader's input, through the harnesses of `fuzz/`.

pub mod inputs;
mod models;
mod targets;

use targets::*;

use crate::support::Random;

const ROUNDS: usize = 2000;

fn mutate(input: &mut Vec<u8>, donor: &[u8], random: &mut Random) {
    let at = random.below(input.len());
    let end = input.len().min(at + 1 + random.below(8));
    match random.below(5) {
        0 => input[at] ^= 1 << random.below(8),
        1 => input[at] = random.pick(b"\0\x01\x7f\x80\xff09-.e:|,\"\n[{"),
        2 => input[at..end].fill(random.pick(b"\0\xff9")),
        3 if end - at < input.len() => drop(input.drain(at..end)),
        _ => {
            let piece = donor.iter().skip(random.below(donor.len())).take(end - at);
            input.splice(at..at, piece.copied());
        }
    }
}

fn survives_mutation(Target { run, seeds }: Target) {
    let (seeds, mut random, mut accepted) = (seeds(), Random(7), 0);
    assert_eq!(seeds.iter().position(|seed| !run(seed)), None, "a seed is refused");
    for round in 0..ROUNDS {
        let mut input = seeds[round % seeds.len()].clone();
        for _ in 0..=random.below(3) {
            mutate(&mut input, &seeds[random.below(seeds.len())], &mut random);
        }
        accepted += usize::from(run(&input));
    }
    // Otherwise the mutations never get past the first check, or never matter.
    assert!((ROUNDS / 100..ROUNDS).contains(&accepted), "{accepted} accepted");
}

#[test]
fn tables() {
    survives_mutation(TABLE);
}

#[test]
fn vw_text() {
    survives_mutation(VW_TEXT);
}

#[test]
fn vw_json() {
    survives_mutation(VW_JSON);
}

#[test]
fn caches() {
    survives_mutation(CACHE);
}

#[test]
fn tree_models() {
    survives_mutation(TREE_MODEL);
}

#[test]
fn learners_and_their_options() {
    survives_mutation(LEARNER);
}

#[test]
fn sketches_policies_and_workspaces() {
    survives_mutation(STORED);
}

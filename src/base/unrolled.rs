//! Loops that take four items at a turn. LLVM leaves wasm's loops rolled, and in V8 each turn then
//! pays for a check of the stack.

/// Calls `work` with each of `left` and its match in `right`, which is no shorter.
#[inline(always)]
pub fn zip<A, B>(left: &[A], right: &[B], mut work: impl FnMut(&A, &B)) {
    let (fours, rest) = left.as_chunks::<4>();
    let (matches, others) = right[..left.len()].as_chunks::<4>();
    for ([a, b, c, d], [e, f, g, h]) in fours.iter().zip(matches) {
        work(a, e);
        work(b, f);
        work(c, g);
        work(d, h);
    }
    rest.iter().zip(others).for_each(|(a, b)| work(a, b));
}

/// Calls `work` with each of `inputs` and its match in `outputs`, which is no shorter.
#[inline(always)]
pub fn update<A, B: Copy>(outputs: &mut [A], inputs: &[B], mut work: impl FnMut(&mut A, B)) {
    let (fours, rest) = outputs[..inputs.len()].as_chunks_mut::<4>();
    let (matches, others) = inputs.as_chunks::<4>();
    for ([a, b, c, d], inputs) in fours.iter_mut().zip(matches) {
        work(a, inputs[0]);
        work(b, inputs[1]);
        work(c, inputs[2]);
        work(d, inputs[3]);
    }
    rest.iter_mut().zip(others).for_each(|(a, &b)| work(a, b));
}

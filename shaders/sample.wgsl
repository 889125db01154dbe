// Draws a row's token: the first whose cumulative probability is above the row's chance.
//
// A workgroup takes a row. Each invocation weighs one run of tokens; the first then finds the run
// that the chance falls in, and the token in that run. If rounding carries the chance past the end,
// it stays with the last that has any weight, so a forbidden token is never drawn.

struct Parameters {
    drawn: u32,
    scores: u32,
    chances: u32,
    columns: u32,
    temperature: f32,
    top_k: u32,
    top_p: f32,
}

@group(0) @binding(0) var<uniform> p: Parameters;
@group(0) @binding(1) var<storage, read_write> drawn: array<u32>;
@group(0) @binding(2) var<storage> scores: array<f32>;
@group(0) @binding(3) var<storage> chances: array<f32>;

// Where the row's scores begin, and the greatest of them.
var<private> row: u32;
var<private> greatest: f32;

// In proportion to a token's probability, the likeliest having 1; or zero, if under `least`.
fn token_weight(token: u32, least: f32) -> f32 {
    // The bound keeps the quotient finite.
    let own = weight(max(scores[row + token] - greatest, -100.0 * p.temperature) / p.temperature);
    return select(own, 0.0, own < least);
}

// How many weights are `least` or more, and their sum. The whole workgroup calls it.
fn count_and_sum(thread: u32, least: f32) -> vec2f {
    var own = vec2f();
    for (var token = thread; token < p.columns; token += THREADS) {
        let share = token_weight(token, least);
        own += vec2f(sign(share), share);
    }
    return vec2f(workgroup_sum(thread, own.x), workgroup_sum(thread, own.y));
}

// The greatest weight from which on there are `top_k` weights, or `top_p` of their sum. Positive
// numbers are ordered as their bits are, so it is found a bit at a time with no sorting.
fn least_weight(thread: u32) -> f32 {
    let wanted = vec2f(f32(p.top_k), p.top_p * count_and_sum(thread, 0.0).y);
    var least = 0u;
    for (var bit = 1u << 29u; bit > 0u; bit >>= 1u) {
        let above = count_and_sum(thread, bitcast<f32>(least | bit));
        if above.x > 0.0 && any(above >= wanted) {
            least |= bit;
        }
    }
    return bitcast<f32>(least);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    row = p.scores + group.x * p.columns;
    var own_greatest = LOWEST;
    for (var token = thread; token < p.columns; token += THREADS) {
        own_greatest = max(own_greatest, scores[row + token]);
    }
    greatest = workgroup_max(thread, own_greatest);
    var least = 0.0;
    if p.top_k < p.columns || p.top_p < 1.0 {
        least = least_weight(thread);
    }

    let run = (p.columns + THREADS - 1u) / THREADS;
    var sum = 0.0;
    for (var token = thread * run; token < min((thread + 1u) * run, p.columns); token++) {
        sum += token_weight(token, least);
    }
    let total = workgroup_sum(thread, sum);
    partial[thread] = sum;
    workgroupBarrier();
    if thread != 0u {
        return;
    }

    var point = chances[p.chances + group.x] * total;
    var start = 0u;
    var rest = point;
    for (var index = 0u; index < THREADS && point >= 0.0; index++) {
        if partial[index] > 0.0 {
            start = index * run;
            rest = point;
            point -= partial[index];
        }
    }
    var picked = start;
    for (var token = start; token < min(start + run, p.columns) && rest >= 0.0; token++) {
        let share = token_weight(token, least);
        if share > 0.0 {
            picked = token;
            rest -= share;
        }
    }
    drawn[p.drawn + 2u * group.x] = picked;
    drawn[p.drawn + 2u * group.x + 1u] = bitcast<u32>(scores[row + picked]);
}

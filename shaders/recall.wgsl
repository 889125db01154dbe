// The cache's probability of a row's target: the softmax over a span of the row's matches, summed
// where the entry is the one asked about. A workgroup takes a row.

struct Parameters {
    answers: u32,
    products: u32,
    entries: u32,
    questions: u32,
    columns: u32,
    sharpness: f32,
}

@group(0) @binding(0) var<uniform> p: Parameters;
@group(0) @binding(1) var<storage, read_write> answers: array<f32>;
@group(0) @binding(2) var<storage> products: array<f32>;
@group(0) @binding(3) var<storage> entries: array<u32>;
@group(0) @binding(4) var<storage> questions: array<u32>;

fn logit(row: u32, column: u32) -> f32 {
    return p.sharpness * products[p.products + row * p.columns + column];
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let question = p.questions + 3u * group.x;
    let first = questions[question];
    let end = questions[question + 1u];
    var own = NO_TERMS;
    for (var column = first + thread; column < end; column += THREADS) {
        own = include(own, logit(group.x, column));
    }
    let all = workgroup_denominator(thread, own);

    var found = 0.0;
    for (var column = first + thread; column < end; column += THREADS) {
        if entries[p.entries + column] == questions[question + 2u] {
            found += weight(logit(group.x, column) - all.greatest) / all.total;
        }
    }
    let answer = workgroup_sum(thread, found);
    if thread == 0u {
        answers[p.answers + group.x] = answer;
    }
}

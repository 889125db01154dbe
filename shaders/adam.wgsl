// One AdamW step, with the gradient clipped by the norm of all the gradients together. It leaves
// the gradient zero.

struct Parameters {
    weights: u32,
    means: u32,
    squares: u32,
    gradient: u32,
    squared_norm: u32,
    count: u32,
    rate: f32,
    beta1: f32,
    beta2: f32,
    epsilon: f32,
    clip: f32,
    shrink: f32,
}

@group(0) @binding(0) var<uniform> p: Parameters;
@group(0) @binding(1) var<storage, read_write> weights: array<f32>;
@group(0) @binding(2) var<storage, read_write> means: array<f32>;
@group(0) @binding(3) var<storage, read_write> squares: array<f32>;
@group(0) @binding(4) var<storage, read_write> gradient: array<f32>;
@group(0) @binding(5) var<storage> squared_norm: array<f32>;

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let scale = p.clip / max(sqrt(squared_norm[p.squared_norm]), p.clip);
    for (var i = id.x; i < p.count; i += groups.x * THREADS) {
        let slope = scale * gradient[p.gradient + i];
        let mean = p.beta1 * means[p.means + i] + (1.0 - p.beta1) * slope;
        let square = p.beta2 * squares[p.squares + i] + (1.0 - p.beta2) * slope * slope;
        means[p.means + i] = mean;
        squares[p.squares + i] = square;
        gradient[p.gradient + i] = 0.0;
        let shrunk = p.shrink * weights[p.weights + i];
        weights[p.weights + i] = shrunk - p.rate * mean / (sqrt(square) + p.epsilon);
    }
}

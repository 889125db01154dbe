// out[column] += the sum of that column
//
// A workgroup takes 32 columns, with 8 invocations sharing the rows of each.

struct Parameters {
    out: u32,
    terms: u32,
    rows: u32,
    columns: u32,
}

@group(0) @binding(0) var<uniform> p: Parameters;
@group(0) @binding(1) var<storage, read_write> out: array<f32>;
@group(0) @binding(2) var<storage> terms: array<f32>;

const WIDTH = 32u;
const SHARES = THREADS / WIDTH;

@compute @workgroup_size(WIDTH, SHARES)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
    let column = id.x;
    var sum = 0.0;
    if column < p.columns {
        for (var row = id.y; row < p.rows; row += SHARES) {
            sum += terms[p.terms + row * p.columns + column];
        }
    }
    partial[thread] = sum;
    workgroupBarrier();
    if id.y == 0u && column < p.columns {
        for (var share = 1u; share < SHARES; share++) {
            sum += partial[thread + share * WIDTH];
        }
        out[p.out + column] += sum;
    }
}

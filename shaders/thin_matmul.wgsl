// out = left × right, for the few rows of sampling and of one time in a recurrence.
//
// A workgroup makes 4 rows by 32 columns. Its invocations share out the depth 32 ways, keep 4 × 4
// sums each in registers, and add them up in workgroup memory.

struct Parameters {
    out: u32,
    left: u32,
    right: u32,
    rows: u32,
    columns: u32,
    depth: u32,
    right_transposed: u32,
    add: u32,
}

@group(0) @binding(0) var<uniform> p: Parameters;
@group(0) @binding(1) var<storage, read_write> out: array<f32>;
@group(0) @binding(2) var<storage> left: array<f32>;
@group(0) @binding(3) var<storage> right: array<f32>;

const SHARES = 32u;
const QUADS = THREADS / SHARES;
const FOUR = vec4u(0u, 1u, 2u, 3u);

// By share of the depth, then by four columns, then by row.
var<workgroup> shares: array<array<mat4x4f, QUADS>, SHARES>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    // Neighbours read neighbouring memory.
    let depth_is_adjacent = p.right_transposed != 0u;
    let share = select(thread / QUADS, thread % SHARES, depth_is_adjacent);
    let quad = select(thread % QUADS, thread / SHARES, depth_is_adjacent);
    // Past an edge, the last row or column is repeated.
    let rows = min(4u * group.y + FOUR, vec4u(p.rows - 1u));
    let columns = min(4u * (QUADS * group.x + quad) + FOUR, vec4u(p.columns - 1u));

    var sums = mat4x4f();
    for (var k = share; k < p.depth; k += SHARES) {
        let l = p.left + rows * p.depth + k;
        let r = p.right + select(k * p.columns + columns, columns * p.depth + k, depth_is_adjacent);
        let b = vec4f(right[r.x], right[r.y], right[r.z], right[r.w]);
        sums += mat4x4f(left[l.x] * b, left[l.y] * b, left[l.z] * b, left[l.w] * b);
    }
    shares[share][quad] = sums;
    workgroupBarrier();

    let own = vec2u(thread % (4u * QUADS), thread / (4u * QUADS));
    let column = 4u * QUADS * group.x + own.x;
    let row = 4u * group.y + own.y;
    if own.y < 4u && row < p.rows && column < p.columns {
        let place = p.out + row * p.columns + column;
        var sum = select(0.0, out[place], p.add != 0u);
        for (var each = 0u; each < SHARES; each++) {
            sum += shares[each][own.x / 4u][own.y][own.x % 4u];
        }
        out[place] = sum;
    }
}

// out = left × right, where either factor may lie transposed.
//
// A workgroup makes a 64 × 64 tile of the product from slabs of the factors 16 deep, which it
// stages in workgroup memory. Each invocation keeps 4 × 4 sums in registers.

struct Parameters {
    out: u32,
    left: u32,
    right: u32,
    rows: u32,
    columns: u32,
    depth: u32,
    // The part of the depth that this dispatch sums over.
    first: u32,
    end: u32,
    left_transposed: u32,
    right_transposed: u32,
    add: u32,
}

@group(0) @binding(0) var<uniform> p: Parameters;
@group(0) @binding(1) var<storage, read_write> out: array<f32>;
@group(0) @binding(2) var<storage> left: array<f32>;
@group(0) @binding(3) var<storage> right: array<f32>;

const TILE = 64u;
const SLAB = 16u;
const QUADS = TILE / 4u;

// By depth, then by four rows or four columns. The spare quad keeps depths in different banks.
var<workgroup> left_slab: array<array<vec4f, QUADS + 1u>, SLAB>;
var<workgroup> right_slab: array<array<vec4f, QUADS + 1u>, SLAB>;

// The depth and the quad that an invocation stages. Neighbours read neighbouring memory.
fn staged(local: vec2u, depth_is_adjacent: bool) -> vec2u {
    return select(local.yx, local.xy, depth_is_adjacent);
}

// Where a factor has four rows or columns at one depth. Past its edge the last is repeated.
fn places(k: u32, first: u32, count: u32, depth_is_adjacent: bool) -> vec4u {
    let lines = min(first + vec4u(0u, 1u, 2u, 3u), vec4u(count - 1u));
    return select(k * count + lines, lines * p.depth + k, depth_is_adjacent);
}

fn store(row: u32, column: u32, sums: vec4f) {
    for (var i = 0u; i < 4u; i++) {
        if row < p.rows && column + i < p.columns {
            let place = p.out + row * p.columns + column + i;
            if p.add != 0u {
                out[place] += sums[i];
            } else {
                out[place] = sums[i];
            }
        }
    }
}

@compute @workgroup_size(QUADS, QUADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let corner = group.xy * TILE;
    let left_adjacent = p.left_transposed == 0u;
    let right_adjacent = p.right_transposed != 0u;
    let l = staged(local.xy, left_adjacent);
    let r = staged(local.xy, right_adjacent);

    var sums = mat4x4f();
    for (var slab = p.first; slab < p.end; slab += SLAB) {
        var lefts = vec4f();
        if slab + l.x < p.end {
            let at = p.left + places(slab + l.x, corner.y + 4u * l.y, p.rows, left_adjacent);
            lefts = vec4f(left[at.x], left[at.y], left[at.z], left[at.w]);
        }
        var rights = vec4f();
        if slab + r.x < p.end {
            let at = p.right + places(slab + r.x, corner.x + 4u * r.y, p.columns, right_adjacent);
            rights = vec4f(right[at.x], right[at.y], right[at.z], right[at.w]);
        }
        left_slab[l.x][l.y] = lefts;
        right_slab[r.x][r.y] = rights;
        workgroupBarrier();
        for (var k = 0u; k < SLAB; k++) {
            let a = left_slab[k][local.y];
            let b = right_slab[k][local.x];
            sums += mat4x4f(a.x * b, a.y * b, a.z * b, a.w * b);
        }
        workgroupBarrier();
    }

    let own = corner + 4u * local.xy;
    store(own.y, own.x, sums[0]);
    store(own.y + 1u, own.x, sums[1]);
    store(own.y + 2u, own.x, sums[2]);
    store(own.y + 3u, own.x, sums[3]);
}

// table[tokens[row]] += terms[row]
//
// WGSL has no atomic floats. Each invocation owns one column of the tokens in one bucket and adds
// their rows in order, so no two write to the same place and the result is repeatable.

struct Parameters {
    table: u32,
    terms: u32,
    tokens: u32,
    rows: u32,
    columns: u32,
}

@group(0) @binding(0) var<uniform> p: Parameters;
@group(0) @binding(1) var<storage, read_write> table: array<f32>;
@group(0) @binding(2) var<storage> terms: array<f32>;
@group(0) @binding(3) var<storage> tokens: array<u32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let column = id.x;
    if column >= p.columns {
        return;
    }
    for (var row = 0u; row < p.rows; row++) {
        let token = tokens[p.tokens + row];
        if token % groups.y == id.y {
            let term = terms[p.terms + row * p.columns + column];
            table[p.table + token * p.columns + column] += term;
        }
    }
}

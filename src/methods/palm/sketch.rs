//! A rough comparison that is far quicker than the real one, to put a gallery in order.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i8x16, i8x64, u8x16};
use glam::{Affine2, Vec2};

use super::code::{CELLS, Code, LAYERS};
use super::elastic::nearest;
use super::surface::{AGREEMENT, Surface};
use super::tree;
use super::warp::direction_steps;

/// A sketch keeps every second cell of the coarse layer, in four by four blocks.
const BLOCKS: usize = 16;
const BLOCK: usize = 64;
/// Shifts along each axis, two cells apart.
const SHIFTS: usize = 8;
/// Stands for a cell without skin.
const BLANK: u8 = 16;

/// Four signs for each kept cell, block by block. Neighbours keep different directions.
#[derive(Debug, Clone, PartialEq)]
pub struct Sketch([u8; BLOCKS * BLOCK]);

/// Where a sketch's cell lies in a code, and whether it keeps the odd directions.
fn place(index: usize) -> (usize, usize, bool) {
    let (block, cell) = (index / BLOCK, index % BLOCK);
    let (column, row) = (block % 4 * 8 + cell % 8, block / 4 * 8 + cell / 8);
    (2 * column + row % 2, 2 * row, (column + row / 2) % 2 == 1)
}

#[inline(always)]
fn four_signs(signs: Option<u8>, odd: bool) -> u8 {
    let Some(signs) = signs.map(|signs| signs >> u8::from(odd)) else { return BLANK };
    signs & 1 | signs >> 1 & 2 | signs >> 2 & 4 | signs >> 3 & 8
}

impl Sketch {
    pub const BYTES: usize = BLOCKS * BLOCK;

    pub fn of(code: &Code) -> Self {
        Self(std::array::from_fn(|index| {
            let (x, y, odd) = place(index);
            four_signs(code.layer(LAYERS - 1).cell(x, y), odd)
        }))
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        bytes.try_into().ok().filter(|_| bytes.iter().all(|&signs| signs <= BLANK)).map(Self)
    }
}

/// One value for each shift, row by row, in one cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Shifts([i8; SHIFTS * SHIFTS]);

/// A probe's agreement with whatever each cell of a sketch may hold, at every shift. Comparing is then only adding.
pub struct SketchComparator(Vec<[Shifts; BLANK as usize + 1]>);

impl SketchComparator {
    /// `to_probe` is a guess at where a reference's cells lie in the probe.
    pub fn new(probe: &Code, to_probe: Affine2) -> Self {
        /// A code with as much round it as the shifts reach.
        const SIDE: usize = CELLS + 2 * SHIFTS;
        let (layer, steps) = (probe.layer(LAYERS - 1), direction_steps(to_probe.matrix2.x_axis));
        // Row by row, for the even directions and the odd: the even cells, and then the odd ones.
        let mut seen = [[[BLANK; SIDE]; 2]; SIDE];
        for (y, row) in seen.iter_mut().enumerate() {
            for x in 0..SIDE {
                let cell = Vec2::new(x as i32 as f32, y as i32 as f32) - (SHIFTS - 1) as f32;
                let at = nearest(to_probe.transform_point2(cell)).as_uvec2();
                let signs = (at.max_element() < CELLS as u32).then(|| layer.cell(at.x as usize, at.y as usize));
                let signs = signs.flatten().map(|signs| signs.rotate_right(steps));
                for odd in [false, true] {
                    row[usize::from(odd)][x % 2 * SIDE / 2 + x / 2] = four_signs(signs, odd);
                }
            }
        }
        let mut tables = Vec::with_capacity(BLOCKS * BLOCK);
        dispatch!(Level::new(), simd => for (x, y, odd) in (0..BLOCKS * BLOCK).map(place) {
            let (mut window, mut table) = ([0; SHIFTS * SHIFTS], [Shifts([0; _]); _]);
            for (row, window) in window.chunks_exact_mut(SHIFTS).enumerate() {
                window.copy_from_slice(&seen[y + 2 * row][usize::from(odd)][x % 2 * SIDE / 2 + x / 2..][..SHIFTS]);
            }
            for (shifts, agreement) in table.iter_mut().zip(&AGREEMENT) {
                // Halved, so that a block's sum fits a byte.
                let agreement = i8x16::load_array_ref(simd, agreement) >> 1;
                for (shifts, window) in shifts.0.as_chunks_mut().0.iter_mut().zip(window.as_chunks().0) {
                    agreement.swizzle_dyn_precise(u8x16::load_array_ref(simd, window)).store_array(shifts);
                }
            }
            tables.push(table);
        });
        Self(tables)
    }

    /// The higher, the likelier that a sketch is of the probe's palm.
    pub fn likeness(&self, sketches: &[&Sketch]) -> Vec<f32> {
        /// So many take their turn at one block's tables, while those are in the cache.
        const BATCH: usize = 256;
        let mut likeness = Vec::with_capacity(sketches.len());
        let size = BATCH.min(sketches.len());
        let (mut cells, mut sums) = (vec![[0; BLOCK]; BLOCKS * size], vec![[Shifts([0; _]); BLOCKS]; size]);
        dispatch!(Level::new(), simd => for batch in sketches.chunks(BATCH) {
            for (hand, sketch) in batch.iter().enumerate() {
                for (block, own) in sketch.0.as_chunks().0.iter().enumerate() {
                    cells[block * size + hand] = *own;
                }
            }
            for (block, tables) in self.0.as_chunks::<BLOCK>().0.iter().enumerate() {
                for (cells, sums) in cells[block * size..][..batch.len()].iter().zip(&mut sums) {
                    let mut sum = i8x64::splat(simd, 0);
                    for cell in 0..BLOCK {
                        sum = sum.saturating_add(i8x64::load_array_ref(simd, &tables[cell][usize::from(cells[cell])].0));
                    }
                    sum.store_array(&mut sums[block].0);
                }
            }
            for sums in &sums[..batch.len()] {
                let mut surfaces: [Surface<SHIFTS>; BLOCKS] = [[[0; _]; _]; _];
                for block in 0..BLOCKS {
                    // Scaled up, so that the costs of straying keep their fractions.
                    for shift in 0..SHIFTS * SHIFTS {
                        surfaces[block].as_flattened_mut()[shift] = i16::from(sums[block].0[shift]) << 3;
                    }
                }
                likeness.push(tree::merge(simd, &surfaces).0);
            }
        });
        likeness
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shifted_code_is_more_like_its_own_sketch_than_others_are() {
        let code = Code { skin: vec![255; CELLS * CELLS / 8], ..Code::random(0) };
        let mut shifted = code.clone();
        shifted.signs.rotate_right(3 * CELLS + 5);
        let mut sketches: Vec<_> = (1..300).map(|other| Sketch::of(&Code::random(other))).collect();
        sketches.push(Sketch::from_bytes(Sketch::of(&code).as_bytes()).unwrap());
        let mut likeness =
            SketchComparator::new(&shifted, Affine2::IDENTITY).likeness(&sketches.iter().collect::<Vec<_>>());
        let own = likeness.pop().unwrap();
        assert!(likeness.len() == 299 && likeness.iter().all(|&other| other < own / 2.0));
    }

    #[test]
    fn bytes_that_are_no_sketch_are_refused() {
        assert_eq!(Sketch::from_bytes(&[0; 10]), None);
        assert_eq!(Sketch::from_bytes(&[BLANK + 1; BLOCKS * BLOCK]), None);
    }
}

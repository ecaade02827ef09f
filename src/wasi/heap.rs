//! The component's heap, which starts after the catalog.
//!
//! The C library's allocator would take the catalog's pages for free memory. SQLite is compiled
//! without it, and allocates here too.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout};
use std::arch::wasm32::memory_grow;
use std::ops::Range;
use std::ptr::NonNull;

use porthole_catalog::HEAP_PAGES;
use talc::base::Talc;
use talc::base::binning::Binning;
use talc::cell::TalcSyncCell;
use talc::source::Source;
use talc::wasm::WasmBinning;

use super::packed::catalog;
use super::small_blocks::{SmallBlocks, class_of};

const WASM_PAGE: usize = 1 << 16;
/// The area of the small blocks, of which a plain request uses the last tenth.
const SMALL_BYTES: usize = 32 << 10;

#[global_allocator]
static HEAP: Heap = Heap {
    small: SmallBlocks::new(),
    general: TalcSyncCell::new_wasm(AfterCatalog {
        end: None,
        spare: 0..0,
    }),
};

struct Heap {
    small: SmallBlocks,
    general: TalcSyncCell<AfterCatalog, WasmBinning>,
}

// SAFETY: a component has one thread.
unsafe impl Sync for Heap {}

// SAFETY: each block goes back to the part that gave it, and the two parts share no memory.
unsafe impl GlobalAlloc for Heap {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        match self.small.take(layout) {
            Some(block) => block.as_ptr(),
            None => unsafe { self.alloc_otherwise(layout) },
        }
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if self.small.holds(block) {
            unsafe { self.small.give_back(block, layout.size()) }
        } else {
            unsafe { self.general.dealloc(block, layout) }
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        if !self.small.holds(block) {
            return unsafe { self.general.realloc(block, layout, size) };
        }
        if class_of(size) == class_of(layout.size()) {
            return block;
        }
        unsafe {
            let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(block, size.min(layout.size()));
                self.dealloc(block, layout);
            }
            moved
        }
    }
}

impl Heap {
    /// For the first block of all, a large one, or one for which the small blocks have no room.
    #[inline(never)]
    unsafe fn alloc_otherwise(&self, layout: Layout) -> *mut u8 {
        if !self.small.has_area()
            && let Some(Range { start, .. }) = spare_pages()
        {
            // SAFETY: the general heap starts after these bytes.
            unsafe { self.small.claim(start..start + SMALL_BYTES) };
            return unsafe { self.alloc(layout) };
        }
        unsafe { self.general.alloc(layout) }
    }
}

/// The pages that `pack` leaves after the catalog, so that a small request need not grow the
/// memory, which costs the host two system calls.
fn spare_pages() -> Option<Range<usize>> {
    let catalog = Some(catalog()).filter(|catalog| !catalog.is_empty())?;
    let start = (catalog.as_ptr_range().end.addr()).next_multiple_of(WASM_PAGE);
    Some(start..start + HEAP_PAGES as usize * WASM_PAGE)
}

/// The general heap's memory, which follows that of the small blocks. It takes no more than it
/// needs, because its end is marked, and each page touched costs a new instance a fault.
///
/// With talc's own source, which always grows the memory, `tools/list` took 267 µs of CPU in a new
/// instance on wasmtime 48, against 258 µs with this one (medians of eight runs, without LTO).
#[derive(Debug)]
struct AfterCatalog {
    end: Option<NonNull<u8>>,
    /// The memory after `end` that is the heap's to take.
    spare: Range<usize>,
}

// SAFETY: `acquire` allocates nothing, and reaches the allocator only through its argument.
unsafe impl Source for AfterCatalog {
    fn acquire<B: Binning>(talc: &mut Talc<Self, B>, layout: Layout) -> Result<(), ()> {
        /// A quarter of a host's page, so that the heap's end is seldom alone in one.
        const STEP: usize = 1 << 10;
        /// For the allocator's own marks.
        const OVERHEAD: usize = 256;
        // SAFETY: talc gave this end.
        let free_at_end =
            |end: NonNull<u8>| end.addr().get() - unsafe { talc.reserved(end) }.up_to.addr().get();
        let needed = layout.size() + layout.align() + OVERHEAD;
        let lacking = needed.saturating_sub(talc.source.end.map_or(0, free_at_end));
        let size = lacking.max(1).next_multiple_of(STEP);
        let AfterCatalog { end, spare } = &mut talc.source;
        if end.is_none()
            && let Some(pages) = spare_pages()
        {
            *spare = pages.start + SMALL_BYTES..pages.end;
        }
        while spare.len() < size {
            let pages = (size - spare.len()).div_ceil(WASM_PAGE);
            let added = memory_grow(0, pages).checked_mul(WASM_PAGE).ok_or(())?;
            if added != spare.end {
                // Something else has added pages, so the heap goes on after them.
                (*end, spare.start) = (None, added);
            }
            spare.end = added.checked_add(pages * WASM_PAGE).ok_or(())?;
        }
        let (old_end, start) = (
            *end,
            std::ptr::with_exposed_provenance_mut::<u8>(spare.start),
        );
        spare.start += size;
        // SAFETY: these bytes were spare, and follow the heap's end if it has one.
        talc.source.end = match old_end {
            Some(old_end) => Some(unsafe { talc.extend(old_end, start.wrapping_add(size)) }),
            None => unsafe { talc.claim(start, size) },
        };
        talc.source.end.map(drop).ok_or(())
    }
}

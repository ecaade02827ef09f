//! The component's memory: the catalog that `porthole pack` puts in it, and the heap.
#![allow(unsafe_code)]

use std::alloc::Layout;
use std::arch::wasm32::{memory_grow, memory_size};
use std::ptr::NonNull;

use porthole_catalog::{FORMAT, MARKER};
use talc::base::Talc;
use talc::base::binning::Binning;
use talc::cell::TalcSyncCell;
use talc::source::Source;
use talc::wasm::WasmBinning;

/// `pack` finds this by its marker, and writes the catalog's address and length.
#[repr(C)]
struct Slot {
    marker: [u8; 16],
    format: u32,
    address: u32,
    length: u32,
}

static mut SLOT: Slot = Slot { marker: MARKER, format: FORMAT, address: u32::MAX, length: u32::MAX };

/// The compiled catalog. It is empty in a component that was never packed.
pub fn catalog() -> &'static [u8] {
    // SAFETY: nothing writes the slot at run time. The read is volatile because the compiler
    // would else use the values that it saw.
    let Slot { address, length, .. } = unsafe { (&raw const SLOT).read_volatile() };
    if length == u32::MAX {
        return &[];
    }
    // SAFETY: `pack` put that many bytes there, in pages of their own that the heap never takes.
    unsafe { std::slice::from_raw_parts(std::ptr::with_exposed_provenance(address as usize), length as usize) }
}

/// The C library's allocator would take the catalog's pages for free memory.
#[global_allocator]
static HEAP: TalcSyncCell<AfterCatalog, WasmBinning> = TalcSyncCell::new_wasm(AfterCatalog { end: None });

/// One heap, from the catalog's end to the memory's. `pack` leaves pages there, so that a small
/// request need not grow the memory, which costs the host two system calls.
#[derive(Debug)]
struct AfterCatalog {
    end: Option<NonNull<u8>>,
}

// SAFETY: `acquire` allocates nothing, and reaches the allocator only through its argument.
unsafe impl Source for AfterCatalog {
    fn acquire<B: Binning>(talc: &mut Talc<Self, B>, layout: Layout) -> Result<(), ()> {
        const PAGE: usize = 1 << 16;
        let at = std::ptr::with_exposed_provenance_mut::<u8>;
        let top = memory_size(0) * PAGE;
        let spare = match catalog() {
            [] => 0,
            _ if talc.source.end.is_some() => 0,
            catalog => top - catalog.as_ptr_range().end.addr().next_multiple_of(PAGE),
        };
        let pages = if spare > 0 { 0 } else { layout.size() / PAGE + 2 };
        let old_top = if pages > 0 { memory_grow(0, pages).checked_mul(PAGE).ok_or(())? } else { top };
        let new_top = old_top.checked_add(pages * PAGE).ok_or(())?;
        // SAFETY: the pages after the catalog, and those just added, belong to nothing else.
        talc.source.end = match talc.source.end {
            Some(end) if end.addr().get() == old_top => Some(unsafe { talc.extend(end, at(new_top)) }),
            _ => unsafe { talc.claim(at(old_top - spare), new_top - old_top + spare) },
        };
        talc.source.end.map(drop).ok_or(())
    }
}

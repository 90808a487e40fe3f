//! Small blocks, cut from slabs that each hold one size. Syntax trees, types and rows are nearly all such blocks.
//!
//! A block has no header, since its address gives its slab. An empty slab goes back, to serve any size.

use std::alloc::{GlobalAlloc, Layout};
use std::cell::Cell;
use std::ptr::{NonNull, null_mut};

/// Blocks are multiples of this, and aligned to it.
const GRAIN: usize = 8;
const SIZES: usize = 32;
const SLAB_SPACING: usize = 16 << 10;
/// The gap leaves room for the backing allocator's own record, so that slabs can lie side by side.
const SLAB: Layout = match Layout::from_size_align(SLAB_SPACING - 16, SLAB_SPACING) {
    Ok(layout) => layout,
    Err(_) => panic!("the spacing is a power of two"),
};

type Link<T> = Option<NonNull<T>>;

pub struct Slabs<A> {
    backing: A,
    /// For each size, a list of the slabs that have a free block.
    open: [Cell<Link<Slab>>; SIZES],
}

/// The start of a slab. Its blocks follow.
#[repr(align(8))]
struct Slab {
    free: Link<FreeBlock>,
    used: usize,
    previous: Link<Slab>,
    next: Link<Slab>,
}

struct FreeBlock {
    next: Link<FreeBlock>,
}

impl<A: GlobalAlloc> Slabs<A> {
    pub const fn over(backing: A) -> Self {
        Slabs { backing, open: [const { Cell::new(None) }; SIZES] }
    }

    /// `None` if the block is not small.
    #[inline(always)]
    fn list_for(&self, size: usize, align: usize) -> Option<&Cell<Link<Slab>>> {
        self.open.get(size.wrapping_sub(1) / GRAIN).filter(|_| align <= GRAIN)
    }

    #[cold]
    #[inline(never)]
    fn add_slab(&self, list: &Cell<Link<Slab>>, size: usize) -> Link<Slab> {
        let size = size.next_multiple_of(GRAIN);
        // SAFETY: the layout is not empty, and the header and each block lie aligned and apart inside it.
        unsafe {
            let slab = NonNull::new(self.backing.alloc(SLAB))?.cast::<Slab>();
            let mut free = None;
            for index in (0..(SLAB.size() - size_of::<Slab>()) / size).rev() {
                let block = slab.add(1).byte_add(index * size).cast();
                block.write(FreeBlock { next: free.replace(block) });
            }
            slab.write(Slab { free, used: 0, previous: None, next: None });
            link(list, slab);
            Some(slab)
        }
    }
}

/// # Safety
/// The slab and those in the list are live, and the slab is in no list.
unsafe fn link(list: &Cell<Link<Slab>>, mut slab: NonNull<Slab>) {
    let next = list.replace(Some(slab));
    // SAFETY: both are live, and no reference to either outlasts its statement.
    unsafe {
        slab.as_mut().previous = None;
        slab.as_mut().next = next;
        if let Some(mut next) = next {
            next.as_mut().previous = Some(slab);
        }
    }
}

/// # Safety
/// The slab is in the list, and those in the list are live.
unsafe fn unlink(list: &Cell<Link<Slab>>, slab: NonNull<Slab>) {
    // SAFETY: its neighbours are in the list too.
    unsafe {
        let Slab { previous, next, .. } = slab.read();
        match previous {
            Some(mut previous) => previous.as_mut().next = next,
            None => list.set(next),
        }
        if let Some(mut next) = next {
            next.as_mut().previous = previous;
        }
    }
}

// SAFETY: a block is as large and aligned as was asked, and is off its slab's free list until it comes back.
unsafe impl<A: GlobalAlloc> GlobalAlloc for Slabs<A> {
    #[inline(always)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: a slab in a list is live and has a free block.
        unsafe {
            let Some(list) = self.list_for(layout.size(), layout.align()) else { return self.backing.alloc(layout) };
            let Some(mut slab) = list.get().or_else(|| self.add_slab(list, layout.size())) else { return null_mut() };
            let header = slab.as_mut();
            let block = header.free.unwrap_unchecked();
            header.free = block.read().next;
            header.used += 1;
            if header.free.is_none() {
                unlink(list, slab);
            }
            block.cast().as_ptr()
        }
    }

    #[inline(always)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the layout is the one that the block was made for, so a small one lies in a live slab of this size.
        unsafe {
            let Some(list) = self.list_for(layout.size(), layout.align()) else {
                return self.backing.dealloc(block, layout);
            };
            let mut slab = NonNull::new_unchecked(block.map_addr(|at| at & !(SLAB_SPACING - 1))).cast::<Slab>();
            let (header, block) = (slab.as_mut(), NonNull::new_unchecked(block).cast());
            let next = header.free.replace(block);
            block.write(FreeBlock { next });
            header.used -= 1;
            // The last open slab stays, or one block that came and went would make a slab each time.
            if next.is_none() {
                link(list, slab);
            } else if header.used == 0 && header.previous.or(header.next).is_some() {
                unlink(list, slab);
                self.backing.dealloc(slab.cast().as_ptr(), SLAB);
            }
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        // SAFETY: the caller vouches for the block, its layout and the new size.
        unsafe {
            match [layout.size(), new_size].map(|size| self.list_for(size, layout.align())) {
                [None, None] => self.backing.realloc(block, layout, new_size),
                [Some(old), Some(new)] if std::ptr::eq(old, new) => block,
                _ => {
                    let moved = self.alloc(Layout::from_size_align_unchecked(new_size, layout.align()));
                    if !moved.is_null() {
                        moved.copy_from_nonoverlapping(block, layout.size().min(new_size));
                        self.dealloc(block, layout);
                    }
                    moved
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::alloc::System;

    /// Counts the bytes that it has out, and refuses to pass a limit.
    struct Counted {
        bytes: Cell<usize>,
        limit: usize,
    }

    // SAFETY: it passes each call on.
    unsafe impl GlobalAlloc for Counted {
        unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
            if self.bytes.get() + layout.size() > self.limit {
                return null_mut();
            }
            self.bytes.update(|bytes| bytes + layout.size());
            // SAFETY: as the caller promised.
            unsafe { System.alloc(layout) }
        }

        unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
            self.bytes.update(|bytes| bytes - layout.size());
            // SAFETY: as the caller promised.
            unsafe { System.dealloc(block, layout) }
        }
    }

    #[test]
    fn blocks_keep_their_contents_and_empty_slabs_go_back() {
        let heap = Slabs::over(Counted { bytes: Cell::new(0), limit: usize::MAX });
        let mut random = fastrand::Rng::with_seed(1);
        let mut live: Vec<(*mut u8, Layout, u8)> = Vec::new();
        // SAFETY: each block is used within its layout, and freed once.
        unsafe {
            for step in 0.. {
                let (size, mark) = (random.usize(1..300), random.u8(..));
                if step < 300_000 && (live.is_empty() || random.u8(..10) < 6) {
                    let layout = Layout::from_size_align(size, 1 << random.u8(..6)).unwrap();
                    let block = heap.alloc(layout);
                    assert_eq!(block.addr() % layout.align(), 0);
                    block.write_bytes(mark, size);
                    live.push((block, layout, mark));
                    continue;
                }
                if live.is_empty() {
                    break;
                }
                let (mut block, mut layout, old_mark) = live.swap_remove(random.usize(..live.len()));
                let (mut kept, is_resized) = (layout.size(), random.u8(..4) == 0);
                if is_resized {
                    block = heap.realloc(block, layout, size);
                    (layout, kept) = (Layout::from_size_align(size, layout.align()).unwrap(), kept.min(size));
                }
                assert!(std::slice::from_raw_parts(block, kept).iter().all(|&byte| byte == old_mark));
                if is_resized {
                    block.write_bytes(mark, size);
                    live.push((block, layout, mark));
                } else {
                    heap.dealloc(block, layout);
                }
            }
        }
        assert_eq!(heap.backing.bytes.get(), SIZES * SLAB.size());
    }

    #[test]
    fn a_block_that_cannot_grow_stays_as_it_was() {
        let heap = Slabs::over(Counted { bytes: Cell::new(0), limit: SLAB.size() });
        // SAFETY: the block is used within its layout.
        unsafe {
            let block = heap.alloc(Layout::new::<u64>());
            block.cast::<u64>().write(7);
            assert!(heap.realloc(block, Layout::new::<u64>(), 16).is_null());
            assert_eq!(block.cast::<u64>().read(), 7);
        }
    }
}

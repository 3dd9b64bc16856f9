//! Objects of one kind, by index.

use std::ops::{Index, IndexMut};

#[derive(Clone)]
pub struct Arena<T> {
    objects: Vec<T>,
    free: Vec<u32>,
}

impl<T> Default for Arena<T> {
    fn default() -> Self {
        Arena { objects: Vec::new(), free: Vec::new() }
    }
}

impl<T> Arena<T> {
    #[inline(always)]
    pub fn add(&mut self, object: T) -> u32 {
        match self.free.pop() {
            Some(index) => {
                self.objects[index as usize] = object;
                index
            }
            None => {
                self.objects.push(object);
                self.objects.len() as u32 - 1
            }
        }
    }

    /// After a sweep, those of the live objects.
    pub fn indices_in_use(&self) -> Vec<u32> {
        let mut is_free = self.unmarked();
        self.free.iter().for_each(|&index| is_free[index as usize] = true);
        (0..self.objects.len() as u32).filter(|&index| !is_free[index as usize]).collect()
    }

    pub fn all(&self) -> &[T] {
        &self.objects
    }

    /// A mark for each object, all clear.
    pub fn unmarked(&self) -> Vec<bool> {
        vec![false; self.objects.len()]
    }

    /// Frees what is not marked, and shows each object to `visit` with its mark.
    pub fn sweep(&mut self, marks: &[bool], mut visit: impl FnMut(&mut T, bool)) {
        self.objects.truncate(marks.iter().rposition(|&marked| marked).map_or(0, |last| last + 1));
        self.free.clear();
        for (index, (object, &marked)) in self.objects.iter_mut().zip(marks).enumerate() {
            visit(object, marked);
            if !marked {
                self.free.push(index as u32);
            }
        }
        self.free.reverse();
    }
}

impl<T> Index<u32> for Arena<T> {
    type Output = T;
    #[inline(always)]
    fn index(&self, index: u32) -> &T {
        &self.objects[index as usize]
    }
}

impl<T> IndexMut<u32> for Arena<T> {
    #[inline(always)]
    fn index_mut(&mut self, index: u32) -> &mut T {
        &mut self.objects[index as usize]
    }
}

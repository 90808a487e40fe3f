//! How the server lays values out in a row, which decides whether an enum may grow in place.

use crate::value::Type;

/// `Debug` gives the server's spelling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub size: u32,
    pub align: u32,
    /// Whether the value is all in the row. A string or an array is kept elsewhere.
    pub fixed: bool,
}

impl Layout {
    const EMPTY: Layout = Layout { size: 0, align: 1, fixed: true };

    /// A type that is opaque or contains itself has no layout to tell.
    pub fn of(ty: &Type) -> Option<Layout> {
        let scalar = |size| Some(Layout { size, align: size, fixed: true });
        match ty {
            Type::Bool => scalar(1),
            Type::Int(int) => scalar(int.bits() / 8),
            Type::F32 => scalar(4),
            Type::F64 => scalar(8),
            Type::String | Type::Array(_) => Some(Layout { size: 4, align: 2, fixed: false }),
            Type::Product(product) => Layout::of_fields(product.members.iter().map(|field| &field.ty)),
            Type::Sum(sum) => {
                let widest = sum.members.iter().try_fold(Layout::EMPTY, |widest, variant| {
                    let payload = Layout::of(&variant.ty)?;
                    Some(widest.with(payload, widest.size.max(payload.size)))
                })?;
                // The tag is padded to the payload's alignment.
                Some(Layout { size: widest.align + widest.size.next_multiple_of(widest.align), ..widest })
            }
            _ => scalar(ty.wrapped()?.1.bits() / 8),
        }
    }

    /// A whole row takes an even number of bytes, and at least two.
    pub(super) fn of_row<'a>(columns: impl Iterator<Item = &'a Type>) -> Option<Layout> {
        Layout::of_fields(columns).map(|row| Layout { size: row.size.next_multiple_of(2).max(2), ..row })
    }

    fn of_fields<'a>(mut fields: impl Iterator<Item = &'a Type>) -> Option<Layout> {
        let packed = fields.try_fold(Layout::EMPTY, |so_far, field| {
            let field = Layout::of(field)?;
            Some(so_far.with(field, so_far.size.next_multiple_of(field.align) + field.size))
        })?;
        Some(Layout { size: packed.size.next_multiple_of(packed.align), ..packed })
    }

    fn with(self, part: Layout, size: u32) -> Layout {
        Layout { size, align: self.align.max(part.align), fixed: self.fixed && part.fixed }
    }
}

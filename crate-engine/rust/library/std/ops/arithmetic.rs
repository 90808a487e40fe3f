//! The operator traits. On primitives an operator is an instruction, so these bodies do not recurse.

use std::num::{Float, Integer, Signed, low_bits};

macro_rules! binary_operator {
    ($Op:ident $op:ident $OpAssign:ident $op_assign:ident) => {
        pub trait $Op<Rhs = Self> {
            type Output;
            fn $op(self, rhs: Rhs) -> Self::Output;
        }

        pub trait $OpAssign<Rhs = Self> {
            fn $op_assign(&mut self, rhs: Rhs);
        }
    };
    ($Op:ident $op:ident $OpAssign:ident $op_assign:ident $sign:tt $([$($generics:tt)*] $T:ty),*) => {
        binary_operator!($Op $op $OpAssign $op_assign);
        $(
            impl<$($generics)*> $Op<$T> for $T {
                type Output = $T;
                #[inherits_overflow_checks]
                fn $op(self, rhs: $T) -> $T { self $sign rhs }
            }

            impl<$($generics)*> $Op<&$T> for $T {
                type Output = $T;
                #[inherits_overflow_checks]
                fn $op(self, rhs: &$T) -> $T { self $sign *rhs }
            }

            impl<$($generics)*> $Op<$T> for &$T {
                type Output = $T;
                #[inherits_overflow_checks]
                fn $op(self, rhs: $T) -> $T { *self $sign rhs }
            }

            impl<$($generics)*> $Op<&$T> for &$T {
                type Output = $T;
                #[inherits_overflow_checks]
                fn $op(self, rhs: &$T) -> $T { *self $sign *rhs }
            }

            impl<$($generics)*> $OpAssign<$T> for $T {
                #[inherits_overflow_checks]
                fn $op_assign(&mut self, rhs: $T) { *self = *self $sign rhs }
            }

            impl<$($generics)*> $OpAssign<&$T> for $T {
                #[inherits_overflow_checks]
                fn $op_assign(&mut self, rhs: &$T) { *self = *self $sign *rhs }
            }
        )*
    };
}

binary_operator!(Add add AddAssign add_assign + [T: Integer] T, [T: Float] T);
binary_operator!(Sub sub SubAssign sub_assign - [T: Integer] T, [T: Float] T);
binary_operator!(Mul mul MulAssign mul_assign * [T: Integer] T, [T: Float] T);
binary_operator!(Div div DivAssign div_assign / [T: Integer] T, [T: Float] T);
binary_operator!(Rem rem RemAssign rem_assign % [T: Integer] T, [T: Float] T);
binary_operator!(BitAnd bitand BitAndAssign bitand_assign & [T: Integer] T, [] bool);
binary_operator!(BitOr bitor BitOrAssign bitor_assign | [T: Integer] T, [] bool);
binary_operator!(BitXor bitxor BitXorAssign bitxor_assign ^ [T: Integer] T, [] bool);

/// Any integer, or a borrow of one.
pub trait ShiftAmount {}
impl<T: Integer> ShiftAmount for T {}
impl<T: Integer> ShiftAmount for &T {}

macro_rules! shift_operator {
    ($Op:ident $op:ident $OpAssign:ident $op_assign:ident $sign:tt) => {
        binary_operator!($Op $op $OpAssign $op_assign);

        impl<T: Integer, U: ShiftAmount> $Op<U> for T {
            type Output = T;
            #[inherits_overflow_checks]
            fn $op(self, rhs: U) -> T { self $sign low_bits::<u32, U>(rhs) }
        }

        impl<T: Integer, U: ShiftAmount> $Op<U> for &T {
            type Output = T;
            #[inherits_overflow_checks]
            fn $op(self, rhs: U) -> T { *self $sign low_bits::<u32, U>(rhs) }
        }

        impl<T: Integer, U: ShiftAmount> $OpAssign<U> for T {
            #[inherits_overflow_checks]
            fn $op_assign(&mut self, rhs: U) { *self = *self $sign low_bits::<u32, U>(rhs) }
        }
    };
}

shift_operator!(Shl shl ShlAssign shl_assign <<);
shift_operator!(Shr shr ShrAssign shr_assign >>);

macro_rules! unary_operator {
    ($Op:ident $op:ident $sign:tt $([$($generics:tt)*] $T:ty),*) => {
        pub trait $Op {
            type Output;
            fn $op(self) -> Self::Output;
        }
        $(
            impl<$($generics)*> $Op for $T {
                type Output = $T;
                #[inherits_overflow_checks]
                fn $op(self) -> $T { $sign self }
            }

            impl<$($generics)*> $Op for &$T {
                type Output = $T;
                #[inherits_overflow_checks]
                fn $op(self) -> $T { $sign *self }
            }
        )*
    };
}

unary_operator!(Neg neg - [T: Signed] T, [T: Float] T);
unary_operator!(Not not ! [T: Integer] T, [] bool);

pub const fn black_box<T>(value: T) -> T {
    value
}
pub fn spin_loop() {}

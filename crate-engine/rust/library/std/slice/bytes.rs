impl [u8] {
    pub const fn is_ascii(&self) -> bool {
        self.iter().all(u8::is_ascii)
    }
    pub fn to_ascii_lowercase(&self) -> Vec<u8> {
        self.iter().map(u8::to_ascii_lowercase).collect()
    }
    pub fn to_ascii_uppercase(&self) -> Vec<u8> {
        self.iter().map(u8::to_ascii_uppercase).collect()
    }
    pub const fn make_ascii_lowercase(&mut self) {
        self.overwrite(&self.to_ascii_lowercase())
    }
    pub const fn make_ascii_uppercase(&mut self) {
        self.overwrite(&self.to_ascii_uppercase())
    }
    pub const fn eq_ignore_ascii_case(&self, other: &[u8]) -> bool {
        self.to_ascii_lowercase() == other.to_ascii_lowercase()
    }
    pub const fn trim_ascii(&self) -> &[u8] {
        self.trim_ascii_start().trim_ascii_end()
    }

    pub const fn trim_ascii_start(&self) -> &[u8] {
        self.window(self.iter().take_while(|byte| byte.is_ascii_whitespace()).count(), self.len())
    }

    pub const fn trim_ascii_end(&self) -> &[u8] {
        self.window(0, self.len() - self.iter().rev().take_while(|byte| byte.is_ascii_whitespace()).count())
    }
}

//! CRC-32, as zip and PNG have it.

use std::sync::LazyLock;

use crc::{CRC_32_ISO_HDLC, Crc, Table};

/// Made on first use, since the table would add 16 KB to every download.
static CRC: LazyLock<Crc<u32, Table<16>>> =
    LazyLock::new(|| Crc::<u32, Table<16>>::new(std::hint::black_box(&CRC_32_ISO_HDLC)));

/// The checksum of some earlier bytes and then these. That of no bytes is 0.
pub fn crc32(earlier: u32, bytes: &[u8]) -> u32 {
    let mut digest = CRC.digest_with_initial((!earlier).reverse_bits());
    digest.update(bytes);
    digest.finalize()
}

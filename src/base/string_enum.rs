//! Enums that users know by name.

use serde::de::{Deserialize, Deserializer, Error, Unexpected};

pub trait StringEnum: Copy + 'static {
    /// In the order of [`StringEnum::NAMES`].
    const ALL: &[Self];
    const NAMES: &[&str];

    /// As users write it.
    fn name(self) -> &'static str;

    fn from_name(name: &str) -> Option<Self>;
}

/// Declares an enum with a name for each variant, and any other spellings after it:
/// `Hist = "hist" | "auto"`. TypeScript sees a union of the names, and JSON holds the name. Binary
/// files hold the variant's position, so a new variant goes last.
macro_rules! string_enum {
    (
        $(#[$meta:meta])*
        $visibility:vis enum $enum:ident {
            $($(#[$variant_meta:meta])* $variant:ident = $name:literal $(| $alias:literal)*,)+
        }
    ) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, tsify::Tsify)]
        $(#[$meta])*
        $visibility enum $enum {
            $($(#[$variant_meta])* #[serde(rename = $name)] $variant,)+
        }

        impl $crate::base::string_enum::StringEnum for $enum {
            const ALL: &[Self] = &[$(Self::$variant),+];
            const NAMES: &[&str] = &[$($name),+];

            fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }

            fn from_name(name: &str) -> Option<Self> {
                $($(if name == $alias { return Some(Self::$variant); })*)+
                $crate::base::string_enum::position(Self::NAMES, name).map(|at| Self::ALL[at])
            }
        }

        impl std::fmt::Display for $enum {
            fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                out.write_str($crate::base::string_enum::StringEnum::name(*self))
            }
        }

        impl serde::Serialize for $enum {
            fn serialize<S: serde::Serializer>(&self, out: S) -> std::result::Result<S::Ok, S::Error> {
                let name = $crate::base::string_enum::StringEnum::name(*self);
                out.serialize_unit_variant("", *self as u32, name)
            }
        }

        impl<'de> serde::Deserialize<'de> for $enum {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> std::result::Result<Self, D::Error> {
                $crate::base::string_enum::deserialize(from)
            }
        }
    };
}
pub(crate) use string_enum;

pub fn position(names: &[&str], name: &str) -> Option<usize> {
    names.iter().position(|&known| known == name)
}

/// Far less code than serde derives for each enum.
pub fn deserialize<'de, E: StringEnum, D: Deserializer<'de>>(from: D) -> Result<E, D::Error> {
    if from.is_human_readable() {
        let name = String::deserialize(from)?;
        return E::from_name(&name).ok_or_else(|| Error::unknown_variant(&name, E::NAMES));
    }
    let position = u32::deserialize(from)?;
    let refuse = || Error::invalid_value(Unexpected::Unsigned(position.into()), &"a known kind");
    E::ALL.get(position as usize).copied().ok_or_else(refuse)
}

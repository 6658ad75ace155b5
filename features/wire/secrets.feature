@codec
Feature: Secrets and keys
  A room has no name and no password, only a secret. The maker's game draws it, and the maker passes it to the others
  by voice or chat. Everything else is derived from it: a locator, by which the relay knows the room, and a key, with
  which the players seal their messages. The secret itself is never sent.

  Bytes are written in hex, and "00*9" is the byte 00 nine times. A code such as {U+0009} stands for that character.

  @secret.length @promised
  Rule: A secret has exactly 18 symbols
    That makes over 85 bits, too many to find the secret again from its locator.

    Scenario Outline: A secret of <count> symbols
      When "<text>" is typed as a secret
      Then the input is <outcome>

      Examples: Around the one right length
        | count | text                  | outcome             |
        | 17    | KT4RZ9-MW2XCH-P7VB6   | rejected: too short |
        | 18    | KT4RZ9-MW2XCH-P7VB6N  | accepted            |
        | 19    | KT4RZ9-MW2XCH-P7VB6NN | rejected: too long  |

  @secret.alphabet @promised
  Rule: The symbols are 23456789BCDFGHJKMNPRSTVWXYZ
    These 27 spell no words, and leave out the characters that are easily taken for one another.

    Scenario Outline: A secret of the <which> 18 symbols
      When "<text>" is typed as a secret
      Then it means the secret "<text>"

      Examples: Every symbol
        | which | text               |
        | first | 23456789BCDFGHJKMN |
        | last  | CDFGHJKMNPRSTVWXYZ |

    Example: The other digits, letters and signs are no symbols
      When "KT4RZ9MW2XCHP7VB6N" is typed as a secret
      Then none of the characters "01AEILOQUaeiloqu._/+" can stand for its last symbol

  @secret.spelling @promised
  Rule: Case, dashes and spaces make no difference to a secret
    Players copy a secret by ear and by eye, and must all end up in the same room.

    Scenario Outline: A secret typed <how>
      When <text> is typed as a secret
      Then it means the secret "KT4RZ9MW2XCHP7VB6N"

      Examples: Spellings of one secret
        | how                   | text                         |
        | in lower case         | "kt4rz9mw2xchp7vb6n"         |
        | in groups with spaces | "KT4 RZ9 MW2 XCH P7V B6N"    |
        | carelessly            | " -Kt4r z9--MW2xch-P7vb6n- " |

  @secret.other-characters @observed
  Rule: No other character passes for a separator or a symbol
    Only ASCII letters change case, and only the ASCII dash and space are skipped. A library's upper-casing or trimming
    would take more. The game alone stops reading at a NUL, as C strings do.

    Scenario Outline: A secret with <what>
      When "<text>" is typed as a secret
      Then the input is rejected: outside the alphabet

      Examples: Characters that a library might let through
        | what                    | text                         |
        | a tab                   | D8GY3S{U+0009}JF5NRW-2TZK7C  |
        | a line break at the end | D8GY3S-JF5NRW-2TZK7C{U+000A} |
        | an en dash              | D8GY3S{U+2013}JF5NRW-2TZK7C  |
        | a long s for its S      | D8GY3{U+017F}-JF5NRW-2TZK7C  |

  @secret.shown @promised
  Rule: A secret is displayed as three groups of six
    Short groups are easier to read out.

    Example: A secret on display
      When "kt4r z9mw 2xch p7vb 6n" is typed as a secret
      Then that secret is displayed as "KT4RZ9-MW2XCH-P7VB6N"

  @secret.drawing @promised
  Rule: Each random byte below 243 gives one symbol, by its remainder after division by 27
    The symbols are numbered from 0 in the alphabet's order. Since 243 is 9 times 27, all are equally likely.

    Example: Eighteen random bytes make a secret
      Given the bytes "00 1a 1b 35 36 f2 d8 64 07 08 87 be 3d 21 de 95 12 4d"
      When a secret is drawn from them
      Then it means the secret "2Z2Z2Z2R9B23988JPW"

    Example: The byte 242 counts, and those from 243 up are skipped
      Given the bytes "f3 00*9 ff f4 f2*9"
      When a secret is drawn from them
      Then it means the secret "222222222ZZZZZZZZZ"

  @secret.locator @promised
  Rule: The locator is the 16-byte BLAKE2b of "nx2navi-coop/2 room", keyed with the secret
    The relay can match players by it without learning the secret. The hash's key is the 18 symbols in upper case.

    Example: The locator of a known secret
      When "kt4rz9-mw2xch-p7vb6n" is typed as a secret
      Then that secret's locator is "25c4ccbd780b1aa143e208695a92ebf8"

  @secret.message-key @promised
  Rule: The message key is the 32-byte BLAKE2b of "nx2navi-coop/2 messages", keyed with the secret
    It cannot be had from the locator, so the relay and those who watch the network cannot read the players' messages.

    Example: The message key of a known secret
      When "kt4rz9-mw2xch-p7vb6n" is typed as a secret
      Then that secret's message key is "4d1a12f6ab2bd8b8fc654761d0683cf9e379c678771981b1971df87c7106a650"

  @secret.label @observed
  Rule: A room's label in a log is three symbols from a 4-byte BLAKE2b of the secret
    Players can compare logs without giving their room away. The hash's key is "nx2navi co-op room label". Its first
    three bytes make a little-endian number, whose three lowest digits in base 27 are the symbols, lowest first.

    Example: The label of a known secret
      When "kt4rz9-mw2xch-p7vb6n" is typed as a secret
      Then that secret's label is "9MN…"

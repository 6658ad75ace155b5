@codec
Feature: The envelope
  Players talk to each other through the relay, in datagrams of the type DATA. Their payload is an envelope: a message
  that is encrypted and sealed with the room's message key. The relay has no such key. It can lose an envelope or
  repeat one, but can neither read nor change it.

  These rules give the envelope's form. Whether a receiver takes one that opens depends on its session and counter.
  Bytes are written in hex, and "00*11" is the byte 00 eleven times.

  Background:
    Given the room's message key is "4d1a12f6ab2bd8b8fc654761d0683cf9e379c678771981b1971df87c7106a650"

  @envelope.layout @promised
  Rule: An envelope shows its version, the sender's session and a counter, and hides the kind and the body
    A receiver can turn away an old or repeated message before it spends time on the seal.

    Example: An envelope, field by field
      When this is sealed from member 3 to everyone:
        | session            | counter | kind | body  |
        | 0x9a8b7c6d5e4f3021 | 258     | 240  | 68 69 |
      Then the result is these bytes:
        | offset | bytes                                           | field           |
        | 0      | 01                                              | version         |
        | 1      | 21 30 4f 5e 6d 7c 8b 9a                         | session         |
        | 9      | 02 01 00 00                                     | counter         |
        | 13     | 5a                                              | kind, encrypted |
        | 14     | 4b ce                                           | body, encrypted |
        | 16     | 9a f5 6c 6d c3 8a 02 c9 63 0f 3b f4 d0 1d 13 b8 | Poly1305 tag    |

    Example: An envelope opens to what was sealed
      Given the bytes "01 21304f5e6d7c8b9a 02010000 5a4bce 9af56c6dc38a02c9630f3bf4d01d13b8"
      When they are opened as sent from member 3 to everyone
      Then the field "session" reads 0x9a8b7c6d5e4f3021
      And the field "counter" reads 258
      And the field "body" reads [68 69]

  @envelope.seal @promised
  Rule: The seal is XChaCha20-Poly1305, with a nonce of the session, the counter and the sender's number
    Every join has a new session and every message a new counter, so no nonce is used twice with a room's key. The
    associated data are the destination and the envelope's version.

    Scenario Outline: What the cipher is given for a message to <whom>
      When this is sealed from member 3 to <whom>:
        | session            | counter | kind | body  |
        | 0x9a8b7c6d5e4f3021 | 258     | 240  | 68 69 |
      Then the result ends in what XChaCha20-Poly1305 makes of:
        | nonce                              | associated data  | plaintext |
        | 21304f5e6d7c8b9a 02010000 03 00*11 | <destination> 01 | f0 68 69  |

      Examples: Both sorts of destination
        | whom     | destination |
        | everyone | ff          |
        | member 5 | 05          |

  @envelope.binding @promised
  Rule: An envelope opens only unchanged, in its room, from its sender and for its destination
    A relay can rewrite any header. It must not be able to pass one member's message off as another's, or to deliver
    it to a member that it was not meant for.

    Example: The seal covers every bit of an envelope
      Given the bytes "01 21304f5e6d7c8b9a 02010000 5a4bce 9eb92facc49383eccdcebd4b666a436e"
      When they are opened as sent from member 3 to member 5
      Then the input is accepted
      But with any one bit changed the input is rejected

    Scenario Outline: An envelope from 3 to 5 passed off as from <source> to <destination>
      Given the bytes "01 21304f5e6d7c8b9a 02010000 5a4bce 9eb92facc49383eccdcebd4b666a436e"
      When they are opened as sent from <source> to <destination>
      Then the input is rejected: broken seal

      Examples: A changed header
        | source   | destination |
        | member 4 | member 5    |
        | member 3 | everyone    |

    Example: An envelope for everyone does not pass as one for a single member
      Given the bytes "01 21304f5e6d7c8b9a 02010000 5a4bce 9af56c6dc38a02c9630f3bf4d01d13b8"
      When they are opened as sent from member 3 to member 5
      Then the input is rejected: broken seal

    Example: An envelope does not open in another room
      Given the bytes "01 21304f5e6d7c8b9a 02010000 5a4bce 9eb92facc49383eccdcebd4b666a436e"
      And the room's message key is "28e7f5ab520746193ecefc8c4cea9c6e36f4647ca1c63f2c8aa7e3731bfc7ac5"
      When they are opened as sent from member 3 to member 5
      Then the input is rejected: broken seal

  @envelope.size @promised
  Rule: A message has at most 1146 bytes after its kind
    The envelope adds 30 bytes and the header 24, which makes the 1200 of the largest datagram.

    Example: A body of 1146 bytes fills a payload
      When this is sealed from member 3 to everyone:
        | session            | counter | kind | body    |
        | 0x9a8b7c6d5e4f3021 | 1       | 240  | aa*1146 |
      Then the result has 1176 bytes

    Example: A body of 1147 bytes is not sealed
      When this is sealed from member 3 to everyone:
        | session            | counter | kind | body    |
        | 0x9a8b7c6d5e4f3021 | 1       | 240  | aa*1147 |
      Then the input is rejected: too long

  @envelope.malformed @observed
  Rule: A payload of under 30 bytes, or of another version than 1, is no envelope
    It is rejected without the key. Thirty bytes hold the outer fields, the kind and the Poly1305 tag.

    Example: The smallest envelope has 30 bytes
      Given the bytes "01 5e*8 01000000 aa*17"
      When they are read as an envelope
      Then the input is accepted
      But without its last byte the input is rejected: too short

    Example: An envelope of version 2
      Given the bytes "02 5e*8 01000000 aa*17"
      When they are read as an envelope
      Then the input is rejected: wrong version

  @envelope.kinds @needed
  Rule: The first encrypted byte is the message's kind, and an envelope carries any kind
    A new sort of message needs only a number. Seven are in use, and 240 to 255 are left for tests.

    Example: The numbers of the seven kinds
      Then these envelopes from member 3 to everyone hold these kinds:
        | bytes                                                            | kind    | number |
        | 01 21304f5e6d7c8b9a 01000000 19 d3ed6155dd95c01259f212f82597251d | HELLO   | 1      |
        | 01 21304f5e6d7c8b9a 02000000 2b de11d6b1f42dfd0b67cd43ab420a9b34 | POS     | 2      |
        | 01 21304f5e6d7c8b9a 03000000 13 73510205c369e5550885d5e9e8ffd6aa | DIGEST  | 3      |
        | 01 21304f5e6d7c8b9a 04000000 a0 416ba581ee63c9d7645f201c205aa1cb | SECTION | 4      |
        | 01 21304f5e6d7c8b9a 05000000 f6 3a7b23cb646f7d7909c67a3aeae04e3e | REQUEST | 5      |
        | 01 21304f5e6d7c8b9a 06000000 c9 f0d811fbb52ea65041ef2c54215db0f5 | NOTICE  | 6      |
        | 01 21304f5e6d7c8b9a 07000000 9a f1a51167b93f6cc52126c67d542605d3 | BYE     | 7      |

    Example: A kind that has no meaning yet
      Given the bytes "01 21304f5e6d7c8b9a 09000000 eb df4496cfa3079f44e82f585e70adfc68"
      When they are opened as sent from member 3 to everyone
      Then the field "kind" reads kind 99

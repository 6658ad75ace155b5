@codec
Feature: Signatures
  The seal of an envelope shows only that its sender knows the room's secret. So each player also has a key of its own,
  and signs whatever can change a save. These rules give the keys, their names, and exactly which signatures pass.

  Bytes are written in hex, and "00*31" is the byte 00 thirty-one times. A signature is a point R and a number s, of 32
  bytes each. The curve's prime is p, and the order of its base point is L. The figures are answers of upstream's C code.

  @signature.context @needed
  Rule: A room's context is the 16-byte BLAKE2b of "nx2navi-coop/3 sign", keyed with the secret and its dashes
    Every signed string holds it, so no signature counts in another room. Unlike the locator and the message key, it
    takes the secret as displayed: 20 characters.

    Scenario Outline: The context of the room <secret>
      When "<secret>" is typed as a secret
      Then that secret's context is "<context>"

      Examples: However the secret was typed
        | secret               | context                          |
        | BCDFGH-JKMNPR-STVWXY | cd918bd49c88280517710f56d5e60c83 |
        | 23456789bcdfghjkmn   | 99ded83135923a3247890bc50a1e6253 |

  @signature.key @needed
  Rule: A player's signing seed is the 32-byte BLAKE2b of the displayed secret, keyed with a random seed
    A game draws that seed at each start, and a maker keeps one for its room. With the secret mixed in, one start has
    another key in each room, and nobody can follow a player from room to room.

    Scenario Outline: The key of one start in the room <secret>
      Given the room's secret is "<secret>"
      When its key is made from the random seed "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f"
      Then the public key is "<public key>"

      Examples: Two rooms
        | secret               | public key                                                       |
        | BCDFGH-JKMNPR-STVWXY | 56719e1de8b2274437651c5089c75e2d4e184521fc2eb63682cb10dc59f7c292 |
        | 234567-89BCDF-GHJKMN | 9967c0e012c314a8763aa6f48c6d89f9666187082659268eb642dc247cc266a3 |

  @signature.key-id @needed
  Rule: A key's id is the first 8 bytes of its 32-byte BLAKE2b, as a little-endian number
    Charters list ids, since 40 whole keys would not fit into a message. The hash has no key.

    Example: The id of a known key
      Given the public key "56719e1de8b2274437651c5089c75e2d4e184521fc2eb63682cb10dc59f7c292"
      Then that key's id travels as "ef c1 c7 44 69 2e 88 49"

  @signature.fingerprint @needed
  Rule: A fingerprint is the key's id in 16 hex digits, most significant first, in four groups
    Players read fingerprints out to each other, so all clients must show the same. The wire has the bytes in reverse.

    Scenario Outline: The fingerprint <fingerprint>
      Given the public key "<public key>"
      Then that key's fingerprint is "<fingerprint>"

      Examples: Zeros at the front of a group stay
        | public key                                                       | fingerprint         |
        | 56719e1de8b2274437651c5089c75e2d4e184521fc2eb63682cb10dc59f7c292 | 4988-2e69-44c7-c1ef |
        | ed0d2159ae550578c1c812b82f5e6d30951071a7e79643f2d44fab8806be5afe | 9465-6d6b-0875-6d1f |

  @signature.typed-fingerprint @observed
  Rule: A typed fingerprint has 16 hex digits of either case, not all 0, and dashes only between groups of four
    The maker types one to remove a player. A slip must not remove someone else, so a member's number is none.

    Scenario Outline: A fingerprint typed <how>
      When <text> is typed as a fingerprint
      Then it means the fingerprint "0123-4567-89ab-cdef"

      Examples: Spellings of one fingerprint
        | how                      | text                   |
        | as it is shown           | "0123-4567-89ab-cdef"  |
        | in capitals, with no gap | "0123456789ABCDEF"     |
        | with one dash            | "01234567-89abcdef"    |
        | with a doubled dash      | "0123--4567-89ab-cdef" |

    Scenario Outline: A text with <what> is no fingerprint
      When <text> is typed as a fingerprint
      Then the input is rejected: no fingerprint

      Examples: Slips
        | what                  | text                   |
        | a dash in front       | "-0123-4567-89ab-cdef" |
        | a dash at the end     | "0123-4567-89ab-cdef-" |
        | a dash inside a group | "012-34567-89ab-cdef"  |
        | spaces                | "0123 4567 89ab cdef"  |
        | 15 digits             | "0123-4567-89ab-cde"   |
        | 17 digits             | "0123-4567-89ab-cdef0" |
        | only zeros            | "0000-0000-0000-0000"  |
        | a member's number     | "3"                    |
        | nothing in it         | ""                     |

  @signature.scheme @promised
  Rule: A signature is Ed25519's, with BLAKE2b-512 wherever that has SHA-512
    This is Monocypher's EdDSA. A standard Ed25519 library neither makes nor accepts these signatures.

    Example: A seed of zeros signs the empty message
      Given the bytes ""
      When they are signed with the signing seed "00*32"
      Then the public key is "19d3d919475deed4696b5d13018151d1af88b2bd3bcff048b45031c1f36d1858"
      And the result is these bytes:
        | offset | bytes                                                            | field |
        | 0      | 6f87f830a160312ecfb07091b4c6eeb51ed4ea330cb6a400bf4e00d8cca26fbb | R     |
        | 32     | c818d94aa17ae0e671d1db8496758a7d0f2c49be8f28a3175a1f1e5c5e8ab503 | s     |

    Example: Another seed signs three letters
      Given the text "abc"
      When they are signed with the signing seed "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f"
      Then the public key is "f65333fa6303b6a23defd7de2af8aa461cb047ccbf12d4edd29ef3b1eba6706b"
      And the result is these bytes:
        | offset | bytes                                                            | field |
        | 0      | f22299476253907d3c66224eb8a939676533e5c59d41ffdca043b4ed82c2e317 | R     |
        | 32     | c51e0237699f8c0b2d03078d0776220e34e33bca471afc467c0414d769856c0f | s     |

    Example: A standard Ed25519 signature fails
      Given the public key "7cef2a9c2a6a3de9f57e95ffe8a4b93038899a0c50098aa0d04a5dca3f9b5835"
      When this is checked as a signature of "edge case":
        | part | bytes                                                            |
        | R    | 29253e56f8800faa1311045d5b0ecbe08c076aa553ca056e3cd1b46f3d446110 |
        | s    | fd064097038f0d4ef468c47f4b36a68aca3697c7381f1a436308098e3987250b |
      Then the signature fails

  @signature.binding @promised
  Rule: A signature passes only with its own key and message
    Someone who knows the room's secret, and even runs the relay, can then make nothing in a player's name.

    Scenario Outline: A signature with <what>
      Given the public key "<public key>"
      When this is checked as a signature of "<message>":
        | part | bytes                                                            |
        | R    | 296b6103e7f306f3e1700de8913cd0a6e84205cd763235dcd135dee56c0e73a6 |
        | s    | b18625bf6e919d0cdeb0aea2674183173ee679b963d24a1c5f766bfc9e338a00 |
      Then the signature <verdict>

      Examples: One thing changed at a time
        | what            | public key                                                       | message   | verdict |
        | nothing changed | b0533a29946f4e25d7bbc2c1f283e458f35f53e40dd2c6c8783a88ccccaa9790 | edge case | passes  |
        | another message | b0533a29946f4e25d7bbc2c1f283e458f35f53e40dd2c6c8783a88ccccaa9790 | edge casf | fails   |
        | another key     | 19d3d919475deed4696b5d13018151d1af88b2bd3bcff048b45031c1f36d1858 | edge case | fails   |

  @signature.refused @needed
  Rule: A signature fails if s is not below L, or if the key or R is no point of the curve
    Games pass each other's records on, and hold a failing one against the member who brought it. A client that took
    more signatures than the game would soon be ignored. All 256 bits of s count.

    Scenario Outline: A good signature with <what>
      Given the public key "b0533a29946f4e25d7bbc2c1f283e458f35f53e40dd2c6c8783a88ccccaa9790"
      When this is checked as a signature of "edge case":
        | part | bytes                                                            |
        | R    | 296b6103e7f306f3e1700de8913cd0a6e84205cd763235dcd135dee56c0e73a6 |
        | s    | <s>                                                              |
      Then the signature fails

      Examples: The same s, written in other ways
        | what                 | s                                                                |
        | L added to s         | 9e5a1b1c89f4af64b44da645463b622c3ee679b963d24a1c5f766bfc9e338a10 |
        | the top bit of s set | b18625bf6e919d0cdeb0aea2674183173ee679b963d24a1c5f766bfc9e338a80 |

    Scenario Outline: A signature that fits the equation, with s = <value>
      Given the public key "01 00*31"
      When this is checked as a signature of "edge case":
        | part | bytes |
        | R    | <R>   |
        | s    | <s>   |
      Then the signature <verdict>

      Examples: On both sides of the limit
        | value | R           | s                                         | verdict |
        | L - 1 | 58 66*30 e6 | ecd3f55c1a631258d69cf7a2def9de14 00*15 10 | passes  |
        | L     | 01 00*31    | edd3f55c1a631258d69cf7a2def9de14 00*15 10 | fails   |

    Example: No point has y = 2, so that is no key
      Given the public key "02 00*31"
      When this is checked as a signature of "edge case":
        | part | bytes                                                            |
        | R    | caeaf2821569203b5641d66da435690c37111b32680c8fc05ddfe57462b1fd45 |
        | s    | bca7bc89a8b2d7f769211ca3c9c5d869710e9cbb616bee010af365ef0933d40e |
      Then the signature fails

    Example: Nor is it an R
      Given the public key "b0533a29946f4e25d7bbc2c1f283e458f35f53e40dd2c6c8783a88ccccaa9790"
      When this is checked as a signature of "edge case":
        | part | bytes                                                            |
        | R    | 02 00*31                                                         |
        | s    | a13cb28f519352b52fb489dd395420b314e9317704eb2f656ddd113126581407 |
      Then the signature fails

  @signature.lenient @needed
  Rule: Any other signature passes if its equation holds after multiplying by 8, whatever its points' order or spelling
    These are the rules of ZIP 215. Many libraries are stricter. A client built on one would refuse a record that games
    store and pass on, and would end up ignoring the honest members who bring it.

    Example: The key of zeros with the signature of zeros
      Given the public key "00*32"
      When this is checked as a signature of "edge case":
        | part | bytes |
        | R    | 00*32 |
        | s    | 00*32 |
      Then the signature passes

    Scenario Outline: A key that is <what>
      Given the public key "<public key>"
      When this is checked as a signature of "edge case":
        | part | bytes                                                            |
        | R    | caeaf2821569203b5641d66da435690c37111b32680c8fc05ddfe57462b1fd45 |
        | s    | bca7bc89a8b2d7f769211ca3c9c5d869710e9cbb616bee010af365ef0933d40e |
      Then the signature passes

      Examples: Keys of small order
        | what                                | public key                                                       |
        | the neutral point                   | 01 00*31                                                         |
        | a point of order 8                  | c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac037a |
        | written with y = p                  | ed ff*30 7f                                                      |
        | written with y = p + 1              | ee ff*30 7f                                                      |
        | written with x = 0 and the sign bit | 01 00*30 80                                                      |

    Example: A key to which a point of order 8 was added
      Given the public key "233dbf270ff03013685cbf935c2afe7c9d812ee7ca78f19e7b2d61c64fe3b6d8"
      When this is checked as a signature of "mixed 0":
        | part | bytes                                                            |
        | R    | caeaf2821569203b5641d66da435690c37111b32680c8fc05ddfe57462b1fd45 |
        | s    | 5b1c57ca966b2834af0686ceee2571e0ef6c492f02750c3b2668bc4cbadcbd01 |
      Then the signature passes

    Example: An R to which a point of order 8 was added
      Given the public key "b0533a29946f4e25d7bbc2c1f283e458f35f53e40dd2c6c8783a88ccccaa9790"
      When this is checked as a signature of "edge case":
        | part | bytes                                                            |
        | R    | 84ff14608261e1dcc2da7826f7faa76e0ee8420952da61c0e0133a6c5ac5d1f0 |
        | s    | ae0a140a6bf01aebf834ce2a7ef1ec49bdf0ffc0a4c168a0b1cafefe500c370e |
      Then the signature passes

    Scenario Outline: An R with <what>
      Given the public key "b0533a29946f4e25d7bbc2c1f283e458f35f53e40dd2c6c8783a88ccccaa9790"
      When this is checked as a signature of "edge case":
        | part | bytes |
        | R    | <R>   |
        | s    | <s>   |
      Then the signature passes

      Examples: Points of small order, in their one canonical spelling and in others
        | what                     | R           | s                                                                |
        | y = 1, the neutral point | 01 00*31    | 81afca47a995e12d4253502ba698168dc5603d183de998404b754b5ea826600b |
        | y = p                    | ed ff*30 7f | fa4e4e03b5e1fc80665d9a50c9533916338e27ebf1cc1a6d1829fec7629b400e |
        | y = p + 1                | ee ff*30 7f | 16c3ebd168e81ce8be913769bbf42fccbd588194cf6ce9a807c9fd13bf56cf0b |
        | x = 0 and the sign bit   | 01 00*30 80 | e6216d63c0e370a6b25b729d62354ea0fcb51be6b63b1aed092ea707cb569406 |

    Example: R is hashed as it came, so a signature does not survive another spelling of it
      Given the public key "b0533a29946f4e25d7bbc2c1f283e458f35f53e40dd2c6c8783a88ccccaa9790"
      When this is checked as a signature of "edge case":
        | part | bytes                                                            |
        | R    | ee ff*30 7f                                                      |
        | s    | 81afca47a995e12d4253502ba698168dc5603d183de998404b754b5ea826600b |
      Then the signature fails

@codec
Feature: Datagrams
  All that passes between a game and the relay is a datagram: a header of 24 bytes and a payload, alone in one UDP
  datagram. The header ends in a tag, which shows that the sender knows the room's locator.

  Bytes are written in hex, and "00*20" is the byte 00 twenty times. In a table of fields, the value "as it is" means
  that the bytes are not a number, and keep their order.

  Background:
    Given the room's locator is "25c4ccbd780b1aa143e208695a92ebf8"

  @datagram.header @needed
  Rule: Each field of the header has a fixed place, and numbers are little-endian
    A relay forwards DATA without reading on. Source and destination are member numbers, with 0 for the relay and 255
    for all other members.

    Example: The header of a PING, field by field
      Given these bytes:
        | offset | bytes                   | field       | value    |
        | 0      | 4e 43                   | magic       |          |
        | 2      | 02                      | version     | 2        |
        | 3      | 07                      | type        | PING     |
        | 4      | a0 86 01 00             | room id     | 100000   |
        | 8      | 03                      | source      | 3        |
        | 9      | 00                      | destination | 0        |
        | 10     | 04 00                   | length      | 4        |
        | 12     | 02 01 00 00             | sequence    | 258      |
        | 16     | c5 7f d0 a1 b8 35 4b a5 | tag         | as it is |
        | 24     | d1 d2 d3 d4             | payload     | as it is |
      When they are read as a datagram
      Then each field has the value beside it
      And writing the fields back gives the same bytes

    Example: The header's numbers have no sign
      Given these bytes:
        | offset | bytes       | field                   | value      |
        | 0      | 4e 43 02 10 | magic, version and type |            |
        | 4      | ff ff ff ff | room id                 | 4294967295 |
        | 8      | 08          | source                  | 8          |
        | 9      | ff          | destination             | 255        |
        | 10     | 80 01       | length                  | 384        |
        | 12     | fe ff ff ff | sequence                | 4294967294 |
        | 16     | 00*8        | tag                     |            |
        | 24     | aa*384      | payload                 | as it is   |
      When they are read as a datagram
      Then each field has the value beside it
      And writing the fields back gives the same bytes

  @datagram.types @needed
  Rule: There are ten types of datagram
    The type says what the payload is. The numbers have gaps, which mean nothing.

    Example: The numbers of the ten types
      Given the bytes "4e43 02 00 00*20"
      When they are read as a datagram
      Then the byte at offset 3 gives the field "type" these values:
        | byte | value     | is for                                  |
        | 01   | CONNECT   | a game asks to make or join a room      |
        | 02   | CHALLENGE | the relay asks it to prove its address  |
        | 03   | JOINED    | the relay admits it                     |
        | 05   | ERROR     | the relay refuses or removes it         |
        | 06   | ROSTER    | the relay says who is in the room       |
        | 07   | PING      | a member shows that it is still there   |
        | 08   | PONG      | the relay answers that                  |
        | 09   | LEAVE     | a member leaves                         |
        | 0b   | KICK      | the maker removes a member              |
        | 10   | DATA      | a member's message to one or all others |

  @datagram.framing @needed
  Rule: A datagram has 24 to 1200 bytes, starts with the magic, and is exactly as long as it says
    Stray traffic fails these checks before any work is spent on it, and 1200 bytes cross the internet in one piece.

    Scenario Outline: A datagram <what>
      Given the bytes "<magic> 02 10 00*6 <length> <the rest>"
      When they are read as a datagram
      Then the input is <outcome>

      Examples: At the limits of its size
        | what          | magic | length | the rest      | outcome             |
        | of 23 bytes   | 4e 43 | 00 00  | 00*11         | rejected: too short |
        | of 24 bytes   | 4e 43 | 00 00  | 00*12         | accepted            |
        | of 1200 bytes | 4e 43 | 98 04  | 00*12 aa*1176 | accepted            |
        | of 1201 bytes | 4e 43 | 99 04  | 00*12 aa*1177 | rejected: too long  |

      Examples: With a header that does not fit
        | what                 | magic | length | the rest    | outcome                      |
        | shorter than it says | 4e 43 | 1f 00  | 00*12 aa*30 | rejected: wrong length field |
        | longer than it says  | 4e 43 | 1f 00  | 00*12 aa*32 | rejected: wrong length field |
        | with another magic   | 4e 44 | 1f 00  | 00*12 aa*31 | rejected: wrong magic        |

  @datagram.any-version @needed
  Rule: A datagram is read whatever its version, type, numbers and tag
    Those are judged afterwards. A game and a relay of different versions can then tell each other so, in a datagram
    whose tag is all zeros.

    Example: A datagram of version 3 with an unknown type and no tag
      Given the bytes "4e43 03 04 00000000 09 fe 0000 00000000 00*8"
      When they are read as a datagram
      Then the field "version" reads 3
      And writing the fields back gives the same bytes

  @datagram.tag @promised
  Rule: The tag is the first 8 bytes of the HMAC-SHA256 of the rest of the datagram, keyed with the locator
    The hash takes the 16 bytes before the tag, then the payload. Whoever does not know the locator can neither make
    a datagram of the room nor change one.

    Scenario Outline: The tag covers every bit of <type>
      Given the bytes "<before the tag> <tag> <payload>"
      When their tag is checked
      Then the field "type" reads <type>
      And a sender would give the datagram the same tag
      But with any one bit changed the input is rejected

      Examples: Every type
        | type      | before the tag                   | tag              | payload                                    |
        | CONNECT   | 4e4302010000000000004b0021000000 | 8bb92ca34f2e733a | 020025c4ccbd780b1aa143e208695a92ebf8 00*57 |
        | CHALLENGE | 4e430202000000000000180022000000 | ab9d55c033118c00 | b7*8 c0*16                                 |
        | JOINED    | 4e430203070000000001290023000000 | 56d28aca8266e4a3 | 01 b7*8 70*16 01 0102 5e*8 044d697261      |
        | ERROR     | 4e4302050000000000000a0025000000 | 7b36c73afbc0cbe5 | 01 b7*8 00                                 |
        | ROSTER    | 4e430206070000000001100026000000 | 77790811295f3298 | 01 0102 5e*8 044d697261                    |
        | PING      | 4e430207070000000100040027000000 | f6fbfc8c496c5e89 | d1d2d3d4                                   |
        | PONG      | 4e430208070000000001040028000000 | 85d71ff87e67f0ac | d1d2d3d4                                   |
        | LEAVE     | 4e430209070000000100000029000000 | f3ab500768413291 |                                            |
        | KICK      | 4e43020b07000000010009002b000000 | 6e2ec97c4243c418 | 02 5f*8                                    |
        | DATA      | 4e4302100700000001ff1e0030000000 | f2e4c4f29896c85d | 01 5e*8 01000000 aa*17                     |

    Example: A tag that is right for one room is wrong for another
      Given the bytes "4e430209070000000100000029000000 f3ab500768413291"
      And the room's locator is "7caf97a1e6de2ba08618dd6b042410cb"
      When their tag is checked
      Then the input is rejected: wrong tag

  @datagram.send-limit @observed
  Rule: A sender refuses a payload of more than 1176 bytes
    No receiver would take the datagram. The game refuses it; the Python relay's codec does not check.

    Example: A payload of 1176 bytes fills a datagram
      Given the bytes "aa*1176"
      When a sender packs them as the payload of a datagram
      Then the result has 1200 bytes

    Example: A payload of 1177 bytes is not sent
      Given the bytes "aa*1177"
      When a sender packs them as the payload of a datagram
      Then the input is rejected: too long

@codec
Feature: Names
  A player's name comes from a stranger, and ends up on other players' screens and in the relay's log. So it is
  cleaned: the relay cleans the name in a CONNECT, and a game cleans the names in a roster again.

  Bytes are written in hex, and "6d*24" is the byte 6d, an "m", 24 times. A code such as {U+202E} stands for that
  character.

  @name.length @promised
  Rule: A name has at most 24 bytes
    The limit counts bytes of UTF-8 and not characters, so that a full roster has a known size.

    Example: A name of 24 bytes stays whole
      Given the bytes "6d*24"
      When they are cleaned as a name
      Then the result is the bytes "6d*24"

    Example: A name of 24 characters in 25 bytes is shortened
      Given the bytes "c3aa 6d*23"
      When they are cleaned as a name
      Then the result has at most 24 bytes

  @name.harmless @promised
  Rule: A name is shown without control characters and without characters that reorder text
    With those, a player could forge lines in a log, take over a terminal, or look like someone else.

    Scenario Outline: A name that <trick>
      Given the bytes "<bytes>"
      When they are cleaned as a name
      Then the result lacks the character "<character>"

      Examples: One of each sort
        | trick                                  | bytes                | character |
        | clears the screen                      | 1b 5b 32 4a          | {U+001B}  |
        | starts a new line                      | 4d 0a 72             | {U+000A}  |
        | clears the screen by a Latin-1 control | c2 9b 32 4a          | {U+009B}  |
        | isolates text from right to left       | e2 81 a7 61 72 69 4d | {U+2067}  |
        | is written backwards                   | e2 80 ae 61 72 69 4d | {U+202E}  |

  @name.question-mark @observed
  Rule: Each control character and each reordering character becomes one question mark
    The reader sees that something was there, and cleaning never makes a name longer.

    Example: Every character that is replaced
      Given the bytes "4d 0a 72 e2 80 ae"
      When they are cleaned as a name
      Then the result is the text "M?r?"
      And in a name, each of these characters becomes one "?":
        | from   | to     | they are                       |
        | U+0000 | U+001F | ASCII's controls               |
        | U+007F | U+009F | delete, and Latin-1's controls |
        | U+061C | U+061C | the Arabic letter mark         |
        | U+200E | U+200F | direction marks                |
        | U+202A | U+202E | embeddings and overrides       |
        | U+2066 | U+2069 | isolates                       |

  @name.kept @observed
  Rule: Every other character stays as it is
    Nothing is trimmed or normalised. The Python relay makes one exception, and replaces U+FFFD; the game keeps it.

    Example: Spaces, a combining accent and an emoji are kept
      Given the bytes "20 49 6e 65 cc82 73 20 f09f979d 20"
      When they are cleaned as a name
      Then the result is the text " Ine{U+0302}s {U+1F5DD} "

    Example: The characters between the replaced ones are kept
      Then in a name, each of these characters is kept:
        | from   | to     |
        | U+0020 | U+007E |
        | U+00A0 | U+061B |
        | U+061D | U+200D |
        | U+2010 | U+2029 |
        | U+202F | U+2065 |
        | U+206A | U+D7FF |
        | U+E000 | U+FFFF |

  @name.invalid-bytes @observed
  Rule: Each byte that is not part of a valid UTF-8 character becomes one question mark
    A lenient decoder further on could otherwise make a control character of it. For a character that is cut short
    this is the game's way: the Python relay writes a single question mark.

    Scenario Outline: A name with <what>
      Given the bytes "4d <bytes> 61"
      When they are cleaned as a name
      Then the result is the text "<shown>"

      Examples: Ways to break UTF-8
        | what                          | bytes       | shown  |
        | an overlong line break        | c0 8a       | M??a   |
        | a surrogate                   | ed b0 81    | M???a  |
        | a code beyond Unicode         | f4 91 80 80 | M????a |
        | a character that is cut short | e6 b5       | M??a   |

  @name.cut @observed
  Rule: A long name is cut before the first character that does not fit whole
    Half a character would be invalid UTF-8. A replaced character counts as the one byte of its question mark.

    Scenario Outline: A name whose last wide character <fit>
      Given the bytes "<bytes>"
      When they are cleaned as a name
      Then the result is the bytes "<left>"

      Examples: A character of three bytes at the limit
        | fit                      | bytes           | left         |
        | ends at byte 24          | 6d*21 e6b5b7 6d | 6d*21 e6b5b7 |
        | would end at byte 25     | 6d*22 e6b5b7 6d | 6d*22        |
        | fits once it is replaced | 6d*23 e280ae    | 6d*23 3f     |

  @name.error-text @observed
  Rule: The text of an ERROR is cleaned like a name, to 60 bytes
    It comes from the relay, which a game need not trust either.

    Scenario Outline: An ERROR's text of <size> bytes
      Given the bytes "<bytes>"
      When they are cleaned as the text of an ERROR
      Then the result is the bytes "3f 6d*59"

      Examples: Around the limit, each after an escape character
        | size | bytes    |
        | 60   | 1b 6d*59 |
        | 61   | 1b 6d*60 |

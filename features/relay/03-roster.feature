@relay
Feature: The roster

  The roster tells each member who is in the room. A game takes messages only from the sessions that it lists.

  @roster.contents @promised
  Rule: The roster lists each member's number, session and name

    Example: Three players see the same roster
      Given a room of Mira, Tomas and Ines
      Then the roster lists Mira, Tomas and Ines

    Example: JOINED has the roster with the newcomer in it
      Given a room of Mira and Tomas
      When Ines joins
      Then Ines's JOINED lists Mira, Tomas and Ines

  @roster.maker @promised
  Rule: Only the member who made the room has the maker's mark

    Example: Those who join are not marked
      Given a room of Mira, Tomas and Ines
      Then the roster marks Mira as the maker, and nobody else

    @own-network
    Example: The mark does not pass on
      Given a room of Mira and Tomas
      And Mira has left
      When Ines joins
      Then the roster marks nobody as the maker

    @own-network
    Example: The first player in an emptied room is not its maker
      Given a room of Mira and Tomas
      And everyone has left
      When Ines joins
      Then the roster marks nobody as the maker

    @own-network
    Example: The mark does not pass on when the maker is dropped
      Given a room of Mira and Tomas
      When Mira is silent for 17 s
      Then Mira is out of the room
      And the roster marks nobody as the maker

  @roster.leave @promised
  Rule: A LEAVE takes its sender out of the room

    Example: Ines leaves
      Given a room of Mira, Tomas and Ines
      When Ines leaves
      Then Ines is out of the room
      And the roster lists Mira and Tomas

    @own-network
    Example: The room goes on without its maker
      Given a room of Mira, Tomas and Ines
      And Mira has left
      When Tomas sends a message to everyone
      Then it reaches Ines and nobody else

  @roster.on-change @promised
  Rule: The roster goes to every member at a change

    A newcomer's JOINED serves as its roster.

    Scenario Outline: The roster goes out when <change>
      Given a room of Mira, Tomas and Ines
      And 1.5 s have passed
      When <change>
      Then each member gets the new roster at once

      Examples: Members come and go
        | change        |
        | Tomas rejoins |
        | Dag joins     |
        | Ines leaves   |

      @removes
      Examples: A removal
        | change            |
        | Mira removes Ines |

  @roster.repeats @promised
  Rule: The roster goes out again 0.25 s and 0.75 s after a change

    A datagram is lost now and then, and nothing is acknowledged. A repeat may be 0.1 s early or 0.6 s late.

    Scenario Outline: The roster is repeated when <change>
      Given a room of Mira, Tomas and Ines
      And 1.5 s have passed
      When <change>
      Then each member gets the new roster again after 0.25 s and after 0.75 s

      Examples: Members come and go
        | change        |
        | Tomas rejoins |
        | Dag joins     |
        | Ines leaves   |

      @removes
      Examples: A removal
        | change            |
        | Mira removes Ines |

    @own-network
    Example: The roster is repeated when Ines is dropped
      Given a room of Mira, Tomas and Ines
      When Ines is silent for 18 s
      Then each of the others has had the roster without Ines 3 times

    @own-network
    Example: A change during the repeats of another has its own
      Given a room of Mira, Tomas and Ines
      And 0.6 s have passed
      When Ines leaves
      Then each member gets the new roster again after 0.25 s and after 0.75 s

  @roster.periodic @promised
  Rule: The roster goes out every 5 s

    It may be up to 1 s late.

    Example: A room in which nothing changes
      Given a room of Mira, Tomas and Ines
      When 13 s pass
      Then each member has had the roster at least every 5 s

    @own-network
    Example: A maker who waits alone
      Given a room of Mira
      When 13 s pass
      Then each member has had the roster at least every 5 s

  @roster.sequence @promised
  Rule: Each ROSTER's sequence is 1 to 2^20 ahead of the last JOINED's or ROSTER's

    The game drops any other, so that a forged or replayed roster cannot stand.

    Example: Changes, repeats and the periodic roster
      Given a room of Mira and Tomas
      When Ines joins
      And Tomas rejoins
      And 6.5 s pass
      Then each ROSTER's sequence is 1 to 1048576 ahead of the last

  @roster.steady-sequence @correction
  Rule: Datagrams that get no answer do not move the roster's sequence

    Otherwise a stranger's flood could push it past what the game takes.

    @flood
    Example: A flood of another version
      Given a room of Mira and Tomas
      When Eve floods the relay with datagrams of version 3, 1000 a second for 2 s
      And Ines joins
      Then each ROSTER's sequence is 1 to 500 ahead of the last

  @roster.privacy @promised
  Rule: Members never learn each other's client id, token or IP address

    Example: What the others are sent about Ines
      Given a room of Mira and Tomas
      When Ines joins
      And Ines sends a message to everyone
      Then nobody else is sent Ines's client id, token or IP address

  @roster.names @promised
  Rule: A name has up to 24 bytes, in any script

    The game drops a whole roster in which one name is longer.

    Scenario Outline: A name in <script>
      Given a room of Mira and Tomas
      When Noor joins with the name "<name>"
      Then the roster shows Noor as "<name>"

      Examples: Names of 24 bytes
        | script        | name                     |
        | ASCII         | Noor of the Eastern Isle |
        | mixed scripts | Zoë みどりのもり!              |

    Example: A name of 25 bytes spoils no roster
      Given a room of Mira and Tomas
      When Eve asks to join with a name of 25 bytes
      Then a game could read every roster that the relay sent

    Example: A name that is no UTF-8 spoils no roster
      Given a room of Mira and Tomas
      When Eve asks to join with a name of 24 invalid bytes
      Then a game could read every roster that the relay sent

  @roster.clean-names @observed
  Rule: The relay cleans names as the game does

    The game cleans them again, so no player depends on it.

    Scenario Outline: A name with <what>
      Given a room of Mira and Tomas
      When Noor joins with <name>
      Then the roster shows Noor as "<shown>"

      Examples: What is replaced
        | what                                       | name                                         | shown   |
        | control, reordering and invalid characters | the name bytes 61 0a 1b c2 9b e2 80 ae ff 62 | a?????b |
        | no bytes                                   | an empty name                                | Player  |

  @roster.cut-characters @correction
  Rule: Each byte of a cut character becomes one question mark, and U+FFFD stays

    That is what the game's own cleaning gives, so a name looks the same everywhere.

    Example: Two bytes of a euro sign, then a whole U+FFFD
      Given a room of Mira and Tomas
      When Noor joins with the name bytes 61 e2 82 62 ef bf bd
      Then the roster shows Noor as "a??b�"

  @roster.numbers @observed
  Rule: A newcomer gets the lowest free number, and the roster is in the order of numbers

    @own-network
    Example: Dag takes Tomas's number
      Given a room of Mira, Tomas and Ines
      And Tomas has left
      When Dag joins
      Then the roster reads 1 Mira, 2 Dag, 3 Ines

@client @save
Feature: Which records a game stores, and which it counts

  A game stores and hands on the record of every key that the maker has admitted, so all games hold the same records.
  It counts only its own, and those of the players whom its own player has accepted.

  @merge.records @promised
  Rule: Of each admitted key, a game keeps the record with the highest sequence, and hands it on

    Background:
      Given the game has 0 keys, and has accepted Mira and Tomas

    Example: Tomas's record outlasts him
      Given Tomas has found 3 keys
      When Tomas leaves
      Then the game hands on Tomas's record with 3 found

    Example: An older record of Tomas arrives late
      Given Tomas has found 3 keys
      And Tomas has found 1 key
      When Mira sends Tomas's first record again
      Then the game hands on Tomas's record with 4 found

  @pool.bounds @promised
  Rule: A record counts only if its key signed it, for these pools, within 2^20 either way

    Scenario Outline: Tomas sends a record <flaw>
      Given the game has 0 keys, and has accepted Mira and Tomas
      When Tomas sends a record <flaw>
      Then the game <verdict> it

      Examples: At the bounds
        | flaw                         | verdict |
        | with 1048576 found           | stores  |
        | with a base of minus 1048576 | stores  |

      Examples: Beyond them
        | flaw                         | verdict        |
        | with 1048577 found           | does not store |
        | with 1048577 spent           | does not store |
        | with a base of 1048577       | does not store |
        | with a base of minus 1048577 | does not store |

      Examples: Not for these pools
        | flaw                          | verdict        |
        | in Mira's name                | does not store |
        | of a key that is not admitted | does not store |
        | from before the last reset    | does not store |
        | for rupees, which are own     | does not store |

  @pool.counted @promised
  Rule: A game counts only the players whom its own player has accepted

    Example: Mira has admitted Eve, whom the game never met
      Given the game has 0 keys, and has accepted Mira
      And Mira has brought 2 keys
      And the game has joined the pool
      When Mira admits Eve, and hands on Eve's record with 5 found
      Then the game hands on Eve's record with 5 found
      But the pool holds 2 keys

    Example: An accepted player's keys stay when he leaves
      Given the game has 0 keys, and has accepted Mira and Tomas
      And the game has joined the pool
      And Tomas has found 3 keys
      When Tomas leaves
      And Mira finds 1 key
      Then the pool holds 4 keys

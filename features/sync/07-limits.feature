@client
Feature: What one member can cost a game

  @strike.limit @promised
  Rule: After 32 refused flags a member is ignored, for as long as it stays

    Background:
      Given the game has accepted Mira and Eve

    @save
    Scenario Outline: Eve sends <count> flags that do not exist
      When Eve sends <count> flags that do not exist
      Then the game <verdict> Eve

      Examples: Either side of the limit
        | count | verdict       |
        | 31    | hears         |
        | 32    | does not hear |

    @save
    Example: Eve leaves and comes back
      When Eve sends 32 flags that do not exist
      And Eve leaves
      And Eve rejoins
      Then the game hears Eve

  @strike.forgeries @promised
  Rule: What anyone could have sent in a member's name does not count against that member

    @save
    Scenario Outline: Someone sends 40 <forgeries> in Tomas's name
      Given the game has accepted Mira and Tomas
      When 40 <forgeries> come in Tomas's name
      Then the game takes flags from Tomas

      Examples: They need only the secret
        | forgeries                        |
        | sections with a broken signature |
        | digests with a forged charter    |
        | digests with a forged identity   |

  @strike.records @promised
  Rule: A pool record counts against its sender only if its signature fails

    An honest member may hold a newer charter for a moment, and send records that this game cannot count yet.

    @save
    Scenario Outline: Eve signs sections with <records>
      Given the game has accepted Mira and Eve
      And Mira has pooled the ammunition, and admitted Eve
      When Eve sends <records>
      Then the game <verdict> Eve

      Examples: Forged, and merely early
        | records                                  | verdict       |
        | 31 records with a broken signature       | hears         |
        | 32 records with a broken signature       | does not hear |
        | 40 records of a key that is not admitted | hears         |

  @budget.bytes @promised
  Rule: A game takes at most 48 KB a second from one member

    A game may take 5 s of a rate at once. Half as much again as the rate uses that up in 10 s.

    Background:
      Given the game is in a room with Mira and Eve

    Example: Eve stays under the limit of bytes
      When Eve sends digests at 30 KB a second for 3 s
      Then the game hears Eve all the while

    @flood
    Example: Eve floods the game with digests
      When Eve sends digests at 72 KB a second for 12 s
      Then the game misses some of what Eve says
      But the game hears Mira

  @budget.checks @promised
  Rule: A game checks at most 128 signatures a second for one member

    Background:
      Given the game is in a room with Mira and Eve

    Example: Eve stays under the limit of checks
      When Eve sends 50 forged sections a second for 3 s
      Then the game hears Eve all the while

    @flood
    Example: Eve floods the game with signatures to check
      When Eve sends 192 forged sections a second for 12 s
      Then the game misses some of what Eve says
      But the game hears Mira

  @budget.failed-check @promised
  Rule: A check that has failed is not made again for the same bytes, and spoils no other

    @flood
    Example: One forged section is sent again and again in Tomas's name
      Given the game is in a room with Mira and Tomas
      When Tomas sends 450 copies of one forged section a second for 3 s
      Then the game hears Tomas all the while

    @save
    Example: A changed copy of Tomas's section overtakes the real one
      Given the game has accepted Mira and Tomas
      When Tomas sends a new flag behind a changed copy of it
      Then the game stores it

  @pace.rate @promised
  Rule: A game sends sections at no more than 32 KB a second

    That keeps it under the relay's limit for a member.

    @save @flood
    Example: Six members ask for everything, all the time
      Given the game holds 8 KB of pool records
      When six members ask for everything for 6 s
      Then the game has sent them at most 32 KB a second, beyond a first burst

  @pace.turns @promised
  Rule: The members who ask for sections are served in turn

    @save @flood
    Example: A modest member among greedy ones
      Given the game holds 8 KB of pool records
      When six members ask for everything for 6 s
      Then each of them has got at least half of an even share

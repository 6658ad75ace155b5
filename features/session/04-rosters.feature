@client
Feature: Which rosters a game takes

  A game hears only the members of the last roster that it took. Anyone who has seen a CONNECT can forge one, so a
  forged roster must do no lasting harm.

  Background:
    Given the game is in a room with Mira

  @list.lead @promised
  Rule: A roster counts only if its number is ahead of the last one's, by at most 2^20

    Scenario Outline: A roster that is <lead> lists Tomas
      When a roster that is <lead> lists Tomas
      Then the game <verdict> Tomas

      Examples: Within the lead
        | lead          | verdict |
        | 1 ahead       | hears   |
        | 1048576 ahead | hears   |

      Examples: Too far, the same, and older
        | lead          | verdict       |
        | 1048577 ahead | does not hear |
        | 0 ahead       | does not hear |
        | 1 behind      | does not hear |

  @list.any-number @promised
  Rule: After the silence time and 4 s without a roster taken, the next counts whatever its number

    So one roster forged far ahead does not cut a player off from the real ones behind it. The silence time is the game's
    own choice, up to the 75 s after which a relay has forgotten its place.

    Example: The relay's own rosters are behind a forged one
      Given a forged roster has been taken, 1000000 ahead of the relay's
      When Tomas comes into the relay's own rosters
      Then the game does not hear Tomas
      But within 80 s the game hears Tomas

  @list.tag @promised
  Rule: A roster needs the room's id and tag

    Scenario Outline: A roster with <flaw> lists Tomas
      When a roster with <flaw> lists Tomas
      Then the game does not hear Tomas

      Examples: An outsider's guesses
        | flaw               |
        | another room's tag |
        | another room id    |

  @list.malformed @observed
  Rule: A malformed roster is dropped whole

    Scenario Outline: A roster with <flaw> lists Tomas
      When a roster with <flaw> lists Tomas
      Then the game does not hear Tomas

      Examples: What no relay sends
        | flaw                     |
        | a number twice           |
        | the number 9             |
        | its last entry cut short |

  @list.away @observed
  Rule: A member who is marked away is heard like any other

    Example: Tomas speaks while he is marked away
      When a roster with the away mark lists Tomas
      Then the game hears Tomas

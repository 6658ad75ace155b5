@client
Feature: What a receiver checks

  A game checks each sealed message in this order: the sender, the destination, the session, the counter, the seal. It
  answers no refusal. The counter has a feature of its own, which comes next.

  Background:
    Given the game is in a room with Mira and Tomas

  @check.sender @promised
  Rule: The sender must be in the roster, and must not be the game itself

    Example: A member's message
      Then the game hears Tomas

    Example: Eve knows the secret, but no roster lists her
      Then the game does not hear Eve

    Example: Tomas speaks after he has left
      When Tomas leaves
      Then the game does not hear Tomas

    Example: A message comes under the game's own number and session
      When Eve sends a message in the game's own name
      Then the game refuses it

  @check.destination @promised
  Rule: The destination must be the game, or everyone

    Scenario Outline: The relay hands the game a message for <destination>
      When Tomas sends a message for <destination>
      Then the game <verdict> it

      Examples: Meant for it
        | destination | verdict |
        | the game    | takes   |
        | everyone    | takes   |

      Examples: Not meant for it
        | destination | verdict |
        | Mira        | refuses |
        | the relay   | refuses |

  @check.session @promised
  Rule: The envelope's session must be the one that the roster lists for the sender

    So a message that was recorded before a rejoin is of no use after it.

    Example: A message of Tomas's last session
      Given Tomas has rejoined
      When Tomas sends a message sealed for his last session
      Then the game refuses it

    Example: A message of a session that nobody has
      When Tomas sends a message sealed for a made-up session
      Then the game refuses it

  @check.seal @promised
  Rule: The seal must open with the room's key, for that sender and that destination

    Scenario Outline: A message of Tomas comes <flaw>
      When Tomas sends a message <flaw>
      Then the game refuses it

      Examples: What a relay could try without the secret
        | flaw                                       |
        | sealed with another room's key             |
        | with one bit changed                       |
        | with its counter raised after the sealing  |
        | sealed for Mira and readdressed            |
        | sealed under Mira's number and readdressed |

  @check.order @promised
  Rule: A counter is recorded only after the seal has opened

    Otherwise anyone on the path could use up a member's counters, or push the window away from them.

    Example: A forgery does not use up its counter
      Then Tomas's messages fare like this:
        | counter                | the game   |
        | 50, with a broken seal | refuses it |
        | 50                     | takes it   |

    Example: A forgery far ahead does not move the window
      Then Tomas's messages fare like this:
        | counter                  | the game   |
        | 5000, with a broken seal | refuses it |
        | 50                       | takes it   |

  @check.size @promised
  Rule: A message may have 1146 bytes after its kind

    Example: The largest message
      When Tomas sends a message of kind 240 with 1146 bytes
      Then it has used up its counter

  @check.kinds @promised
  Rule: A message of a kind that the game does not know is delivered, and has no effect

    A new kind of message needs only a number.

    Scenario Outline: Tomas sends a message of kind <kind>
      When Tomas sends a message of kind <kind> with 20 bytes
      Then it has used up its counter
      And the game hears Tomas

      Examples: Unused, a fork's, and one for tests
        | kind |
        | 0    |
        | 64   |
        | 255  |

  @check.pos @promised
  Rule: A game sends no position, and drops one that arrives

    Example: Tomas tells the game where he stands
      When Tomas sends a POS
      Then the game sends no POS in the next 3 s
      And the game hears Tomas

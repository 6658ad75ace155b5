@client @save
Feature: Sections

  Everything that can change a save travels in a SECTION, which its sender signs. So someone who has the secret and
  runs the relay can still say nothing in another player's name.

  Background:
    Given the game has accepted Mira and Tomas

  @section.own @promised
  Rule: A game signs each section for its seat, under a counter that it never repeats

    Example: Two of the game's answers to Tomas
      Given the game has taken a new flag from Mira
      When Tomas shows another sum for that flag's section
      Then the game sends Tomas that flag
      When Mira sends a new flag
      And Tomas shows another sum for that flag's section
      Then the game sends Tomas that flag
      And each of the game's sections is signed for its seat, under a counter of its own

  @section.signature @promised
  Rule: A section counts only with the identified key's signature for that room, number and session

    Example: Tomas sends a flag of his own
      When Tomas sends a new flag
      Then the game stores it

    Scenario Outline: A flag comes in Tomas's name, <flaw>
      When Tomas sends a new flag <flaw>
      Then the game does not store it

      Examples: Forged, or copied from elsewhere
        | flaw                       |
        | signed by Mira's key       |
        | signed for another room    |
        | signed for another number  |
        | signed for another session |
        | raised after the signing   |

  @section.identified @promised
  Rule: A section counts only from a member who is identified in its present session

    Example: Tomas sends a flag after a rejoin, before his digest
      Given Tomas has rejoined, and has sent nothing yet
      When Tomas sends a new flag
      Then the game does not store it

  @section.once @promised
  Rule: A section is taken once

    Its counter is inside the signature, so sealing it again does not make it new.

    Example: Tomas uses a counter twice
      Then Tomas's sections fare like this:
        | counter | the game   |
        | 100     | takes it   |
        | 100     | refuses it |
        | 101     | takes it   |

    Example: A forged section does not use up its counter
      Then Tomas's sections fare like this:
        | counter                      | the game   |
        | 100, with a broken signature | refuses it |
        | 100                          | takes it   |

  @section.window @promised
  Rule: A late section is taken only among the last 64, and this window never starts again

    Example: The edge of the sections' window
      Then Tomas's sections fare like this:
        | counter | the game   | because                  |
        | 200     | takes it   | the window is 137 to 200 |
        | 137     | takes it   |                          |
        | 136     | refuses it |                          |

    Example: Four older sections in a row
      Then Tomas's sections fare like this:
        | counter | the game   | because                         |
        | 1000    | takes it   |                                 |
        | 110     | refuses it |                                 |
        | 111     | refuses it |                                 |
        | 112     | refuses it |                                 |
        | 113     | refuses it | unlike the fourth older message |

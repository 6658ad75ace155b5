@client @own-start @save @hands
Feature: When the save is read and written

  The wire shows what a game holds, but not what has reached its save. These examples need a client that tells.

  Background:
    Given the game has accepted Mira

  @play.applied @promised
  Rule: While a save is played, the room's flags are set in it

    Example: Mira's flag reaches the save
      When Mira sends a new flag
      Then the save gets it

    Example: A lower count does not lower the save's
      Given the player has set quest b8e3bf45 = 7
      When Mira sends quest b8e3bf45 = 3
      Then the save keeps quest b8e3bf45 = 7

  @play.paused @promised
  Rule: Nothing is read or set while the game is paused, and what arrives meanwhile is set afterwards

    Example: Mira's flag arrives in the pause menu
      Given the player has paused
      When Mira sends a new flag
      Then the save does not get it
      When the player resumes
      Then the save gets it

    Example: A value changes in the pause menu
      Given the player has paused
      When the player sets quest b8e3bf45 = 7
      Then the game holds quest b8e3bf45 = 0
      When the player resumes
      Then the game holds quest b8e3bf45 = 7

  @play.title @promised
  Rule: Nothing is set at the title screen, or while a save is loading

    Scenario Outline: Mira's flag arrives when the player has <gone>
      Given the player has <gone>
      When Mira sends a new flag
      Then the save does not get it

      Examples: No save is played
        | gone                     |
        | gone to the title screen |
        | begun to load a save     |

  @play.never-saved @promised
  Rule: A game that has never saved takes nothing until it has

    There would be no save to copy, and so no way back.

    Example: The player begins a new game in the room
      Given the player has begun a new game, and has never saved
      When Mira sends a new flag
      Then the save does not get it
      When the player saves
      Then the save gets it, at the latest when Mira sends it again

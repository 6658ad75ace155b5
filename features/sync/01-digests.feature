@client
Feature: Digests

  A DIGEST says who its sender is, which charter it plays under, and what it holds: one sum for each of 64 sections of
  its progress. There is no request message. A game gets what it lacks by showing a sum that differs.

  @digest.period @promised
  Rule: A game sends everyone its digest every 2 s

    Upstream's game adds up to 0.4 s at random, so the examples allow 3 s.

    Example: Nothing happens in the room
      Given the game is in a room
      Then its next 3 digests to everyone are at most 3 s apart

  @digest.newcomer @promised
  Rule: A player who joins gets the game's digest at once

    Example: Tomas comes right after a digest
      Given the game is in a room with Mira
      When Tomas comes right after the game's digest to everyone
      Then a digest reaches Tomas within 1 s

  @digest.sums @needed
  Rule: Each sum stands for the entries that the game holds in that section

    @save
    Example: The sums after a count has risen twice
      Given the game has accepted Mira
      And the game has taken a new flag from Mira
      Then all that the game tells Mira adds up to its 64 sums

  @digest.answer @promised
  Rule: A member whose sum differs is sent that section

    That repairs any loss, and brings a latecomer up to date.

    @save
    Example: Tomas lacks a flag
      Given the game has accepted Mira and Tomas
      And the game has taken a new flag from Mira
      When Tomas shows another sum for that flag's section
      Then the game sends Tomas that flag

  @digest.echo @observed
  Rule: Sums that differ draw a digest in return, and equal sums draw nothing

    Example: Tomas shows other sums
      Given the game is in a room with Mira and Tomas
      When Tomas shows other sums, right after the game's digest to everyone
      Then a digest reaches Tomas within 1 s

    Example: Tomas shows the game's own sums
      Given the game is in a room with Mira and Tomas
      When Tomas shows the same sums, right after the game's digest to everyone
      Then the game sends Tomas nothing of his own

  @digest.schema @promised
  Rule: Games merge only with the same schema

    The schema stands for the game's version and its whole table of flags. Two builds that class a flag differently
    must not merge.

    @save
    Example: An accepted member sends a flag in another schema
      Given the game has accepted Mira and Tomas
      When Tomas sends a new flag in another schema
      Then the game does not store it

  @digest.version @observed
  Rule: A digest of another schema or version is dropped whole

    Its identity and its charter go with it, so that member is never identified.

    Scenario Outline: Tomas's digest is in <other>
      Given the game is in a room with Mira and Tomas
      When Tomas sends a digest in <other>
      Then the game refuses it

      Examples: Either is enough
        | other          |
        | another schema |
        | sync version 3 |

@client
Feature: Offers and acceptance

  Nothing from a room reaches a game until its player accepts the room's offer: these players, by their keys and names,
  under these rules, signed by this key.

  @offer.shown @promised
  Rule: The offer shows each member's signed name and key, the rules, and the key that signs them

    @own-start @decides
    Example: The offer of Mira's room
      Given the game is in a room with Mira and Tomas
      Then the offer shows "Mira" with Mira's key
      And the offer shows "Tomas" with Tomas's key
      And the offer shows the room's rules, signed by Mira's key

    @own-start @decides
    Example: The relay lists Eve under Tomas's name
      Given the game is in a room with Mira
      When Eve comes, whom the relay lists as "Tomas"
      Then the offer shows "Eve" with Eve's key

  @offer.nothing-before @promised
  Rule: What a player sends before being accepted is not kept, and never applied

    @own-start @save @decides
    Example: Mira sends flags before and after the acceptance
      Given the game is in a room with Mira
      When Mira sends a new flag
      Then the game does not store it
      When the player accepts the offer
      Then the game still lacks that flag
      But the game takes flags from Mira

    @own-start @save @decides
    Example: Eve comes into an accepted room
      Given the game is in a room with Mira
      And the player has accepted the offer
      When Eve comes and says who she is
      And Eve sends a new flag
      Then the game does not store it

    @own-start @save @decides
    Example: Eve sends a flag and leaves before the acceptance
      Given the game is in a room with Mira and Eve
      When Eve sends a new flag
      And Eve leaves
      And the player accepts the offer
      Then the game still lacks that flag

  @offer.number @promised
  Rule: An offer is accepted by its own number, which nobody can know in advance

    @own-start @save @decides
    Example: Eve comes between the offer and the player's answer
      Given the game is in a room with Mira
      And the player has read the offer
      When Eve comes and says who she is
      And the player accepts the offer that she read
      And Eve sends a new flag
      Then the game does not store it

    @own-start @decides
    Example: The same room after a restart
      Given the game is in a room with Mira
      And the player has read the offer
      When the game is started again, and admitted
      And Mira says who she is again
      Then the game makes a new offer

  @offer.always @promised
  Rule: Accepting every room works only from the environment

    An ini file that someone hands out can join a room, but cannot accept it.

    @save
    Example: The game was started to accept every room
      Given the game has accepted Mira
      When Tomas comes and says who he is
      Then the game takes flags from Tomas

    @own-start @save @ini
    Example: The ini file says "always"
      Given the ini file says "coop_accept = always"
      And the game is in a room with Mira
      When the game has had time to read its ini file
      And Mira sends a new flag
      Then the game does not store it

  @offer.by-key @promised
  Rule: A new key, a new name or other rules make a new offer, and nothing else about the members does

    Background:
      Given the game is in a room with Mira and Tomas
      And the player has accepted the offer

    @own-start @save @decides
    Scenario Outline: After the acceptance, <change>
      When <change>
      Then the game makes <offer>

      Examples: Something that the player has not agreed to
        | change                              | offer       |
        | Ines comes and says who she is      | a new offer |
        | Tomas restarts his game             | a new offer |
        | Tomas rejoins under the name "Olle" | a new offer |
        | Mira signs the rules "rupees pool"  | a new offer |

      Examples: Nothing new
        | change                                      | offer        |
        | Tomas leaves                                | no new offer |
        | Tomas comes back under another number       | no new offer |
        | Mira removes Tomas                          | no new offer |
        | the relay loses the room, and all come back | no new offer |

  @offer.unidentified @promised
  Rule: A member who never says who it is keeps the room from being accepted

    @own-start @decides
    Example: Eve only listens
      Given the game is in a room with Mira
      When Eve comes, and sends nothing
      Then the room cannot be accepted

  @offer.holds-writes @promised
  Rule: While a new offer waits, nothing reaches the save

    @own-start @save @hands @decides
    Example: Mira's flag arrives while Eve is not accepted
      Given the game is in a room with Mira
      And the player has accepted the offer
      When Eve comes and says who she is
      And Mira sends a new flag
      Then the save does not get it
      When the player accepts the offer
      Then the save gets it, at the latest when Mira sends it again

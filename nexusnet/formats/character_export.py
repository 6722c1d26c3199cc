from nexusnet.model import Characters

character_columns = Characters.text_columns

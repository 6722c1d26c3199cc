"""Text to trees and trees to text, by the grammar in grammar/."""

---@meta
-- A protocol's globals for narration, for the Lua language server. See docs/protocols.md.

---@class Frame
---@field actor string
---@field goal string An s-expression
---@field motive integer|false The step that gave the goal
---@field steps integer[]

---@class Sentence
---@field text string
---@field steps integer[] The steps that it tells
---@field facts string[] The facts and intentions that it states, as s-expressions
---@field trouble "unmatched"|"ambiguous"|"impossible"|false Why it was not read

---@class (exact) NarrateRequest
---@field style? string `tale`, `plain`, or a Lua file
---@field seed? integer Chooses the wording. With none, each call is a separate draw.
---@field intentions? boolean With false, it states no motive
---@field ordering? integer A seed for another legal order of the steps
---@field sentences? integer Adds filler up to so many sentences
---@field words? integer Adds filler up to so many words

---Tells a story's steps again.
---@param story Story
---@param request? NarrateRequest
---@return Story
function narrate(story, request) end

---Reads the events of a world in a text.
---@param world World
---@param text Text
---@param request? { rules?: string, style?: string }
---@return Story
function read_back(world, text, request) end

---@alias QuestionKind "why"|"how"|"when"|"enablement"|"consequence"

---@class (exact) StoryNode
---@field step? integer An event
---@field by? string With `step`, that actor's goal of doing it
---@field frame? integer The goal of a frame

---Asks about an event or a goal: "Why did Aladdin slay the dragon?"
---@param story Story
---@param kind QuestionKind
---@param node StoryNode
---@return string
function question(story, kind, node) end

---Gives an event or a goal as an answer: "Because Aladdin wanted to ..."
---@param story Story
---@param kind QuestionKind
---@param node StoryNode
---@return string
function answer(story, kind, node) end
